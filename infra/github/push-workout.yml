# Optional: Section 11's inputs, for agents and scripts that change the calendar by dispatch.
name: Push workouts

on:
  workflow_dispatch:
    inputs:
      command:
        description: push, apply, list, move, delete, set-threshold or annotate
        type: string
      workouts:
        description: "push: the workouts, as JSON. apply: any changes, as a chat writes them"
        type: string
      event_id:
        description: "move, delete, annotate: the planned workout's id"
        type: string
      date:
        description: "move: the new date (YYYY-MM-DD)"
        type: string
      oldest:
        description: "list: the first date"
        type: string
      newest:
        description: "list: the last date"
        type: string
      sport:
        description: "set-threshold: the sport"
        type: string
      ftp:
        description: "set-threshold: FTP in watts"
        type: string
      indoor_ftp:
        description: "set-threshold: indoor FTP in watts"
        type: string
      lthr:
        description: "set-threshold: threshold heart rate"
        type: string
      max_hr:
        description: "set-threshold: maximum heart rate"
        type: string
      activity_id:
        description: "annotate: the completed activity's id"
        type: string
      message:
        description: "annotate: the note"
        type: string
      chat:
        description: "annotate: true posts the note to the activity's chat"
        type: string
        default: "false"
      confirm:
        description: true makes the change; false only shows it
        type: string
        default: "false"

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

jobs:
  feedzone:
    name: feedzone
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
