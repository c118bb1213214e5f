# Families of comparisons that we changed after seeing their data. Each part keeps the ones that it was made with.
citations-improve:
  parts: [asqa-1, asqa-2, asqa-3, asqa-4, asqa-rewards, asqa-no-reflection]
  pairs: [[no-search, think-cite]]
  amended: We had fixed vanilla as the baseline, and changed it afterwards, since vanilla sees more passages than the search.
