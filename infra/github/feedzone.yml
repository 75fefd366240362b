# Keep this file as .github/workflows/feedzone.yml in a PRIVATE repository.
# For Intervals.icu it needs one secret, INTERVALS_KEY (Settings > Secrets and variables > Actions).
name: feedzone

on:
  schedule:
    # Hourly, so that it is morning in time anywhere: 744 runs a month at most. GitHub often starts it late.
    - cron: "17 * * * *"
  workflow_dispatch:
    inputs:
      command:
        description: Leave it empty to sync. Or doctor, say I have 40 minutes, coach week, report week, imports list, connect SERVICE, apply, undo
        type: string
      details:
        description: "apply: a chat's changes. connect: the address that the sign-in page ended on, or the last day of Garmin's key. Never a key"
        type: string
      confirm:
        description: Make the change. Otherwise it is only shown
        type: boolean
        default: false
  repository_dispatch:
  issues:
    types: [opened, edited]
  # Nothing is checked out, and a comment's text reaches feedzone as data, never a shell.
  issue_comment: # zizmor: ignore[dangerous-triggers]
    types: [created, edited] # a ticked box is an edit

permissions: {}

env:
  INTERVALS_KEY: ${{ secrets.INTERVALS_KEY }}
  # The rest are optional.
  ATHLETE_ID: ${{ secrets.ATHLETE_ID }}
  WEEK_START: ${{ secrets.WEEK_START }}
  ZONE_PREFERENCE: ${{ secrets.ZONE_PREFERENCE }}
  FEEDZONE_GIST_TOKEN: ${{ secrets.FEEDZONE_GIST_TOKEN }}
  FEEDZONE_KEY: ${{ secrets.FEEDZONE_KEY }}
  WHOOP_CLIENT_ID: ${{ secrets.WHOOP_CLIENT_ID }}
  WHOOP_CLIENT_SECRET: ${{ secrets.WHOOP_CLIENT_SECRET }}
  WHOOP_REDIRECT_URL: ${{ secrets.WHOOP_REDIRECT_URL }}
  GARMIN_KEY: ${{ secrets.GARMIN_KEY }}
  GOOGLE_CLIENT_ID: ${{ secrets.GOOGLE_CLIENT_ID }}
  GOOGLE_CLIENT_SECRET: ${{ secrets.GOOGLE_CLIENT_SECRET }}
  GOOGLE_REDIRECT_URL: ${{ secrets.GOOGLE_REDIRECT_URL }}
  OUTLOOK_CLIENT_ID: ${{ secrets.OUTLOOK_CLIENT_ID }}
  OUTLOOK_TENANT: ${{ secrets.OUTLOOK_TENANT }}
  ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
  ANTHROPIC_BASE_URL: ${{ secrets.ANTHROPIC_BASE_URL }}
  OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
  OPENAI_BASE_URL: ${{ secrets.OPENAI_BASE_URL }}
  TELEGRAM_BOT_TOKEN: ${{ secrets.TELEGRAM_BOT_TOKEN }}
  TELEGRAM_CHAT_ID: ${{ secrets.TELEGRAM_CHAT_ID }}
  NTFY_TOPIC: ${{ secrets.NTFY_TOPIC }}
  NTFY_TOKEN: ${{ secrets.NTFY_TOKEN }}
  NTFY_BASE_URL: ${{ secrets.NTFY_BASE_URL }}

# There is no concurrency group, because one drops waiting requests. Runs may safely overlap.
jobs:
  feedzone:
    name: feedzone
    # Other issues and comments start no job, so they cost no minute.
    if: >-
      startsWith(github.event.issue.title, 'feedzone:') ||
      startsWith(github.event.comment.body, '/') ||
      (github.event_name != 'issues' && github.event_name != 'issue_comment')
    runs-on: ubuntu-slim
    timeout-minutes: 15
    permissions:
      contents: write # commits the data
      issues: write # reports problems and answers requests
    outputs:
      needs-build: ${{ steps.feedzone.outputs.needs-build }}
    steps:
      - id: feedzone
        uses: OWNER/feedzone@REF
        with:
          build: later

  # Starts only if that version has no release and has not been built here yet.
  build:
    name: Build feedzone, then run it
    needs: feedzone
    if: needs.feedzone.outputs.needs-build == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write # keeps the program, and commits the data
      issues: write # reports problems and answers requests
    steps:
      - uses: OWNER/feedzone@REF
