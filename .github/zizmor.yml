rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions are trusted as far as its runners are.
        "actions/*": ref-pin
        # The action finds its release by its tag.
        "OWNER/feedzone": ref-pin
        "*": hash-pin
  # Neither actionlint nor act reads `$/`, and a reusable workflow's `./` is the same commit anyway.
  self-repository:
    ignore: [ci.yml, release.yml]
