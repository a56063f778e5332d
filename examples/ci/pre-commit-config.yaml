# Copy to .pre-commit-config.yaml, and fill in the three values in capitals.
repos:
  - repo: LIMBWRIGHT_URL
    rev: LIMBWRIGHT_COMMIT
    hooks:
      - id: limbwright-check
        args: [GENERATED_FOLDER]
