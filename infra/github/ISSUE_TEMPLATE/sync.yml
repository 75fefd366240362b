name: Sync now
description: Fetch your newest data without waiting for the schedule.
title: "feedzone: sync"
body:
  - type: input
    id: command
    attributes:
      label: Command
      description: Leave this as it is and create the issue. It closes by itself when the files are fresh.
      value: /sync
