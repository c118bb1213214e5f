# R_g against the ratings of ALCE's annotators. Nothing is generated.
search: {ratings: alce-ratings}
