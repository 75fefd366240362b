# The shape of the workflow files that were installed before they had a job for the build.
name: feedzone
on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
permissions: {}
jobs:
  feedzone:
    runs-on: ubuntu-slim
    timeout-minutes: 15
    permissions:
      contents: write
      issues: write
    steps:
      - uses: maker/feedzone@v1.0.0
        env:
          INTERVALS_KEY: ${{ secrets.INTERVALS_KEY }}
