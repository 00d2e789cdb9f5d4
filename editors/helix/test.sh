#!/usr/bin/env bash
# Runs a test as a code action in a real Helix, inside tmux: test.sh PROJECT
# PROJECT is a copy of editors/test-project, and hx and prova-lsp are on PATH.
set -euo pipefail
mkdir -p "$XDG_CONFIG_HOME/helix"
cp "$(dirname "$0")/languages.toml" "$XDG_CONFIG_HOME/helix/"
cd "$1"

terminal() { tmux -u -S "$XDG_CONFIG_HOME/tmux" "$@"; }

# Presses the keys after TEXT, again if need be, until the screen shows TEXT.
until_shown() {
  local text=$1
  shift
  for _ in $(seq 30); do
    [ $# = 0 ] || terminal send-keys "$@"
    for _ in $(seq 20); do
      if [[ $(terminal capture-pane -p) == *"$text"* ]]; then return; fi
      sleep 0.1
    done
  done
  terminal capture-pane -p
  echo "Helix never showed: $text" >&2
  exit 1
}

terminal -f /dev/null new-session -d -x 120 -y 30 'hx carrinho.pulso:11:5'
trap 'terminal kill-server' EXIT
until_shown 'aplica o desconto'
until_shown 'Run the tests of this file' Space a
until_shown 'expected 25, received 35' Enter
until_shown '+ received: 35' Space k
terminal send-keys Escape
# Helix shows output on its status line, where the end of the program would replace it at once.
printf 'importe "tempo"\nfuncao principal() {\n  imprimir(6 * 7)\n  tempo.dormir(60_000)\n}\n' >programa.pulso
until_shown ': 42' ':debug-start program programa.pulso' Enter
echo 'Helix: ok'
