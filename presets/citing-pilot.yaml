# Does the model choose its citations? Only the control cite-first is read: docs/search-policies.md.
extends: search-pilot
search:
  methods: [no-search, cite-first]
  writing: {shortest: 3, citing: likeliest}
