- id: limbwright-check
  name: limbwright check
  description: Fails if the generated sources in the folder given by `args` differ from their spec.
  language: python
  entry: limbwright check
  pass_filenames: false
  # A spec may be anywhere, and a deleted file matches no pattern.
  always_run: true
