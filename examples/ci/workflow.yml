# Copy to .github/workflows/limbwright.yml, and fill in the three values under `env`.
name: Generated arithmetic
on: [push, pull_request]
permissions:
  contents: read
env:
  LIMBWRIGHT_URL: https://example.com/limbwright.git
  LIMBWRIGHT_COMMIT: the commit that generated your sources
  GENERATED_FOLDER: vendor
jobs:
  limbwright:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Limbwright
        run: pip install "limbwright[audit] @ git+$LIMBWRIGHT_URL@$LIMBWRIGHT_COMMIT"
      - name: The sources match their spec
        run: limbwright check "$GENERATED_FOLDER"
      - name: The sources are proved as they stand
        run: limbwright audit "$GENERATED_FOLDER"
