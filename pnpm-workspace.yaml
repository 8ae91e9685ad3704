# With pnpm, Pi 0.73 installs the development dependencies too. Nothing that Pi runs needs their install scripts.
strictDepBuilds: false
allowBuilds:
  esbuild: false
  node-pty: false
  nodegit: false
