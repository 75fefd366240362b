version: 2
updates:
  - package-ecosystem: cargo
    directory: /
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    groups:
      small-steps: { update-types: [minor, patch] }
  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    groups:
      small-steps: { update-types: [minor, patch] }
  - package-ecosystem: npm
    directory: /tests/browser
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    groups:
      small-steps: { update-types: [minor, patch] }
  - package-ecosystem: pip
    directory: /.github
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    groups:
      small-steps: { update-types: [minor, patch] }
