"""Both papers' models, written straight from their equations with PyG's layers, in fp32.

They are the oracles of the tuned models, whose parameters they read, and the benchmark's baseline.
"""

import torch
import torch.nn.functional as F
from torch.func import functional_call
from torch_geometric.nn import SAGEConv, SimpleConv, global_max_pool
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import add_self_loops, batched_negative_sampling, scatter, softmax, to_dense_batch


def contact_edges(batch):
    return torch.stack([batch.graph.columns, batch.graph.rows])[:, batch.is_contact]


def gcn(x, edges):
    return SimpleConv()(x, *gcn_norm(edges, num_nodes=len(x)))


def batch_norm(x, weight=None, bias=None):
    return F.batch_norm(x, None, None, weight, bias, training=True)


def sage(layer, x, edges):
    with torch.device("meta"):
        conv = SAGEConv(layer.own.in_features, layer.own.out_features)
    weights = {
        "lin_l.weight": layer.neighbours.weight,
        "lin_l.bias": layer.own.bias,
        "lin_r.weight": layer.own.weight,
    }
    return functional_call(conv, weights, (x, edges))


def adaaf(module, v):
    individual = v - module.gamma * (v - v.mean(0)) / (v.var(0, correction=0) + 1e-5).sqrt() + module.eta
    weights = module.weigh[2](module.weigh[0](individual).relu()).relu()
    return module.delta * individual * weights + (1 - module.delta) * batch_norm(
        v, module.scale, module.shift
    )


def adapter(module, x):
    linear, norm, _ = module.paths
    pieces = zip(linear.weight.chunk(3), norm.weight.chunk(3), norm.bias.chunk(3), strict=True)
    paths = [batch_norm(x @ weight.T, scale, shift).relu() for weight, scale, shift in pieces]
    weights = torch.stack(module.select(sum(paths)).chunk(3, 1)).softmax(0)
    return sum(weight * path for weight, path in zip(weights, paths, strict=True))


def attention_block(block, queries, x, real=None, side=0, zeta=0.0):
    query = block.query(queries).expand(len(x), -1, -1)
    q, k, v = (
        t.unflatten(-1, (block.heads, -1)).transpose(1, 2) for t in (query, *block.key_value(x).chunk(2, -1))
    )
    scores = q @ k.mT / q.shape[-1] ** 0.5
    if real is not None:
        kept = real[:, None, None, :].expand_as(scores)
        if side:
            own = scores.detach().masked_fill(~kept, torch.nan)
            centred = own - own.nanmean(-1, keepdim=True)
            passing = side * (centred / centred.square().nanmean(-1, keepdim=True).sqrt() - zeta) >= 0
            kept = torch.where(passing.any(-1, keepdim=True), passing, kept)
        scores = scores.masked_fill(~kept, -torch.inf)
    out = block.first_norm(query + (scores.softmax(-1) @ v).transpose(1, 2).flatten(2))
    return block.second_norm(out + block.dense(out).relu())


def multiset_pool(pool, x, edges, protein, side, zeta):
    dense, real = to_dense_batch(gcn(pool.narrow(x), edges), protein)
    seeds = attention_block(pool.gather, pool.seeds, dense, real, side, zeta)
    seeds = attention_block(pool.mix, seeds, seeds)
    return pool.widen(attention_block(pool.summarise, pool.last_query, seeds)).squeeze(1)


def head(classifier, x, dropout):
    hidden, norm, _, _, output = classifier
    return output(F.dropout(norm(hidden(x)).relu(), dropout))


def megago_loss(model, batch, objective, dropout=0.0):
    edges = contact_edges(batch)

    def layer(branch, module, x):
        h = sage(module, x, edges).relu()
        return h + branch.noise * h.sign() * F.normalize(torch.rand_like(h), dim=1) if branch.noise else h

    x = F.dropout(adaaf(model.fuse[0], model.types(batch.types) + model.esm(batch.embeddings)), dropout)
    first = [layer(branch, branch.first, x) for branch in model.branches]
    second = [layer(branch, branch.second, h) for branch, h in zip(model.branches, first, strict=True)]
    pooled = []
    for n, (branch, partners) in enumerate(zip(model.branches, ([1, 2], [0], [0]), strict=True)):
        similarities = [
            F.cosine_similarity(second[n], second[other], eps=1e-6)[:, None] for other in partners
        ]
        adapted = [adapter(a, second[n] * s) for a, s in zip(branch.adapters, similarities, strict=True)]
        third = layer(branch, branch.third, torch.cat([first[n], second[n], *adapted], 1))
        pooled.append(multiset_pool(model.pool, third, edges, batch.protein, (0, 1, -1)[n], model.zeta))
    pooled = list(map(batch_norm, pooled))
    logits = [head(model.head, torch.cat(pooled, 1), dropout)]
    logits += [head(model.extractor_head, vector, dropout) for vector in pooled[1:]]
    return sum(objective(part, model.term_weights) for part in logits)


def attention_scores(layer, z, edges):
    """Return the scores that weight messages, and the logits of the edge loss."""
    neighbour, own = z[edges[0]], z[edges[1]]
    additive = torch.cat([own, neighbour], 1) @ layer.halves.weight.flatten()
    dot = (own * neighbour).sum(1)
    scaled = dot / z.shape[1] ** 0.5
    kinds = {
        "AD": (additive, additive),
        "DP": (dot, dot),
        "SD": (scaled, scaled),
        "MX": (additive * dot.sigmoid(), dot),
    }
    return kinds[layer.kind]


def superedgego_loss(model, batch, objective, dropout=0.0, negatives=None):
    edges = contact_edges(batch)
    looped, _ = add_self_loops(edges, num_nodes=len(batch.types))
    positives = edges[:, torch.rand(edges.shape[1]) < model.edge_share]
    if negatives is None:
        count = int(model.negative_ratio * positives.shape[1] / len(batch.lengths))
        by_protein = looped[:, batch.protein[looped[0]].argsort()]
        negatives = batched_negative_sampling(by_protein, batch.protein, count)
    is_contact = torch.cat([torch.ones(positives.shape[1]), torch.zeros(negatives.shape[1])]).to(edges.device)
    x, edge_loss = batch.embeddings, 0
    for n, layer in enumerate(model.layers):
        z = layer.project(x.relu() if n else x)
        weights = softmax(F.leaky_relu(attention_scores(layer, z, looped)[0], 0.2), looped[1])
        x = scatter(F.dropout(weights, dropout)[:, None] * z[looped[0]], looped[1]) + layer.bias
        logits = attention_scores(layer, z, torch.cat([positives, negatives], 1))[1]
        edge_loss += F.binary_cross_entropy_with_logits(logits, is_contact)
    return (
        objective(head(model.head, global_max_pool(x, batch.protein), dropout))
        + model.edge_loss_weight * edge_loss
    )
