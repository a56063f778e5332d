"""The limb IR: straight-line code over machine words, with the contract that it must meet."""
