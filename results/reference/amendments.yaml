# Families of comparisons that we changed after seeing their data. Each part keeps the ones that it was made with.
citations-improve:
  pairs: [[no-search, think-cite]]
  amended: We had fixed vanilla as the baseline, and changed it afterwards, since vanilla sees more passages than the search.
