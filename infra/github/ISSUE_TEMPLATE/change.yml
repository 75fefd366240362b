name: Change my calendar
description: Paste a chat's answer. You get a preview, and nothing is written until you approve it.
title: "feedzone: change my calendar"
body:
  - type: textarea
    id: request
    attributes:
      label: Request
      description: The chat's whole answer will do, as long as it holds the list of changes.
      placeholder: '[{"date": "YYYY-MM-DD", "name": "Tempo", "type": "Ride", "description": "- 10m 55%\n- 30m 85%"}]'
    validations:
      required: true
