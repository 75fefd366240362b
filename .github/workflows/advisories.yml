name: Advisories

# Apart from CI, because a new advisory is no fault of the change at hand.
on:
  schedule:
    - cron: "43 5 * * 1"
  pull_request:
    paths: [Cargo.lock, deny.toml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  advisories:
    name: Known flaws in dependencies
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: .github/scripts/use-rust
      - run: .ci/run tools advisories
