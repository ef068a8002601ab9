# Runs the builders that `dualring factory advance` dispatches. Each sends its work back as a branch.
# Set the variable DUALRING_SOURCE to what `npm install -g` takes to install dualring, and the
# secret of each host that you use: ANTHROPIC_API_KEY, CODEX_API_KEY.
name: dualring factory

on:
  push:
    branches: ["dispatch/**"]

permissions:
  contents: read

env:
  DUALRING_SOURCE: ${{ vars.DUALRING_SOURCE }}

jobs:
  frontier:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.frontier.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install dualring
        run: npm install -g --install-links "${DUALRING_SOURCE:?}"
      - name: Read the frontier
        id: frontier
        run: |
          matrix=$(dualring factory matrix)
          echo "matrix=$matrix" >> "$GITHUB_OUTPUT"

  build:
    needs: frontier
    name: ${{ matrix.job }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.frontier.outputs.matrix) }}
    env:
      JOB: ${{ matrix.job }}
      BRANCH: ${{ matrix.branch }}
      BACKEND: ${{ matrix.backend }}
    steps:
      # The builder must not find a token that can push.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # Add the steps that install your project's toolchain here.
      - name: Install dualring and the host
        run: |
          npm install -g --install-links "${DUALRING_SOURCE:?}"
          case "$BACKEND" in
            claude) npm install -g @anthropic-ai/claude-code ;;
            codex) npm install -g @openai/codex ;;
          esac
      - name: Build
        env:
          ANTHROPIC_API_KEY: ${{ matrix.backend == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
          CODEX_API_KEY: ${{ matrix.backend == 'codex' && secrets.CODEX_API_KEY || '' }}
        run: dualring factory work "$JOB"
      - name: Send the work back
        env:
          GH_TOKEN: ${{ github.token }}
        run: git -c credential.helper='!gh auth git-credential' push --no-verify origin "$BRANCH"
