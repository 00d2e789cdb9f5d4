class Board {
  side = 11;
  /** @type {number[]} */
  columns = [];

  /** @param {number} column */
  safe(column) {
    const row = this.columns.length;
    for (let i = 0; i < row; i++) {
      const other = this.columns[i];
      if (other === column || Math.abs(other - column) === row - i) return false;
    }
    return true;
  }

  solutions() {
    if (this.columns.length === this.side) return 1;
    let total = 0;
    for (let column = 0; column < this.side; column++) {
      if (!this.safe(column)) continue;
      this.columns.push(column);
      total += this.solutions();
      this.columns.pop();
    }
    return total;
  }
}

console.log(new Board().solutions());
