# Of the input and of each branch's output. The pooling has half of it.
width: {default: 512, type: integer, minimum: 16, multipleOf: 16}
# Of each branch's first two layers. The adapters have the second's.
branch_widths: {default: [64, 128], type: array, items: {type: integer, minimum: 4}, minItems: 2, maxItems: 2}
hidden: {default: 1024, type: integer, minimum: 1}
# false: the two inputs are only summed (eq. 3).
adaaf: {default: true, type: boolean}
# δ1, the share of the individualised features.
delta: {default: 0.5, type: number, minimum: 0, maximum: 1}
# The branches beside Main. [alpha, alpha], [beta, beta] and [main, main] are the paper's Table 3.
extractors: {default: [alpha, beta], type: array, items: {type: string, enum: [alpha, beta, main]}}
tau_alpha: {default: 0.3, type: number, minimum: 0}
tau_beta: {default: 0.3, type: number, minimum: 0}
# false: the branches exchange nothing.
iab: {default: true, type: boolean}
# false: plain attention pooling, in which every branch keeps every residue.
adasab: {default: true, type: boolean}
# ζ, in standard deviations of a query's scores.
zeta: {default: 0.0, type: number}
# Pooling queries. The authors' code has 2500.
seeds: {default: 16, type: integer, minimum: 1}
heads: {default: 8, type: integer, minimum: 1}
# The weights of eq. 11.
class_weights: {default: true, type: boolean}
dropout: {default: 0.2, type: number, minimum: 0, exclusiveMaximum: 1}
