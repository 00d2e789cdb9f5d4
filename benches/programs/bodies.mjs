const bodies = Array.from({ length: 8 }, (_, t) => ({
  x: t,
  y: (t * t) / 8,
  z: 1 - t / 3,
  vx: 0.1 * t,
  vy: 0.2,
  vz: -0.05 * t,
  mass: 1 + t / 4,
}));

/** @param {number} dt */
function advance(dt) {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      const dx = a.x - b.x,
        dy = a.y - b.y,
        dz = a.z - b.z;
      const d2 = dx * dx + dy * dy + dz * dz + 0.01;
      const force = dt / (d2 * Math.sqrt(d2));
      a.vx -= dx * b.mass * force;
      a.vy -= dy * b.mass * force;
      a.vz -= dz * b.mass * force;
      b.vx += dx * a.mass * force;
      b.vy += dy * a.mass * force;
      b.vz += dz * a.mass * force;
    }
  }
  for (const c of bodies) {
    c.x += dt * c.vx;
    c.y += dt * c.vy;
    c.z += dt * c.vz;
  }
}

for (let step = 0; step < 60_000; step++) advance(0.001);
console.log(bodies.reduce((sum, c) => sum + (c.x * c.vx + c.y * c.vy + c.z * c.vz), 0).toFixed(6));
