# Whole trees on ASQA's development questions, on which every way of searching is replayed: docs/search-policies.md.
extends: search-pilot
search:
  methods: [whole-tree, no-search, oracle-reward, copy-passage, wrong-passage]
  writing: {shortest: 3}
