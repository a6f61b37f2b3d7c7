width: {default: 256, type: integer, minimum: 1}
layers: {default: 3, type: integer, minimum: 1}
hidden: {default: 1024, type: integer, minimum: 1}
# Additive, dot product, scaled dot product, or additive × sigmoid(dot product).
attention: {default: MX, type: string, enum: [AD, DP, SD, MX]}
# false: messages are weighted as in a GCN (the paper's "without unsupervised attention").
weighted_messages: {default: true, type: boolean}
# λ. 0 is the paper's "without supervised attention".
edge_loss_weight: {default: 0.01, type: number, minimum: 0}
# Pe, the share of contacts taken as positives.
edge_share: {default: 0.2, type: number, minimum: 0, maximum: 1}
# Pn, negatives for each positive.
negative_ratio: {default: 0.6, type: number, minimum: 0}
attention_dropout: {default: 0.2, type: number, minimum: 0, exclusiveMaximum: 1}
dropout: {default: 0.2, type: number, minimum: 0, exclusiveMaximum: 1}
