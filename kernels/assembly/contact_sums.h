// How vertices gather the forces of their pairs.
#pragma once

#include "kernels/assembly/contact.h"
#include "kernels/math/runs.h"

namespace muslin::MUSLIN_TARGET {

/// Calls visit(term, weight, pair) for each pair whose force acts on the vertex, after evaluate_pairs.
template <class Visit>
MUSLIN_FN void for_each_pair_term(const PairWorkspace& work, int vertex, const Visit& visit) {
  const auto [begin, end] = work.incidences_of[vertex];
  const auto acts = [&](uint32_t entry) { return work.acting_slots[entry / 4] >> entry % 4 & 1; };
#ifdef __CUDACC__
  struct Incidence {
    PairTerm term;
    float weight;
    int pair;  ///< Negative unless it acts.
  };
  fetch_in_runs<4>(
      begin, end,
      [&](int at) {
        const auto entry = static_cast<uint32_t>(work.incidences[at]);
        const int pair = acts(entry) != 0 ? static_cast<int>(entry / 4) : -1;
        const PairTerm& term = work.terms[::max(pair, 0)];
        return Incidence{term, weight_of(term.weights, entry % 4), pair};
      },
      [&](int, const Incidence& one) {
        if (one.pair >= 0) visit(one.term, one.weight, one.pair);
      });
#else
  // A CPU cannot predict which pairs are active, so it first picks them out of a run without a branch.
  constexpr int kRun = 64;
  for (int at = begin; at < end;) {
    uint32_t active[kRun];
    int count = 0;
    for (const int stop = end - at < kRun ? end : at + kRun; at < stop; ++at) {
      active[count] = static_cast<uint32_t>(work.incidences[at]);
      count += acts(active[count]);
    }
    for (int k = 0; k < count; ++k) {
      const PairTerm& term = work.terms[active[k] / 4];
      visit(term, weight_of(term.weights, active[k] % 4), active[k] / 4);
    }
  }
#endif
}

/// The sum of a vertex's pairs' terms, with three more numbers that the solver wants added up.
template <class Real>
struct ContactSum {
  VertexTerm<Real> term;
  Real normal_force;
  Extras<Real> extras;
};

/// The same for one vertex, as records.
struct ContactRecords {
  Vec4<float> force, diagonal, off;
};

/// Fills a pack from sum_of(vertex), which works on one vertex at a time.
template <class Real, class SumOf>
MUSLIN_FN ContactSum<Real> sum_contacts(const PairWorkspace& work, int vertex, const SumOf& sum_of) {
  if (work.incidences_of[vertex].begin == work.incidences_of[vertex + kWidth<Real> - 1].end) return {};
  Vec4<float> records[3][kWidth<Real>];
  for (int k = 0; k < kWidth<Real>; ++k) {
    const ContactRecords sum = sum_of(vertex + k);
    records[0][k] = sum.force;
    records[1][k] = sum.diagonal;
    records[2][k] = sum.off;
  }
  const Vec4<Real> force = load<Real>(records[0]);
  const Vec4<Real> diagonal = load<Real>(records[1]);
  const Vec4<Real> off = load<Real>(records[2]);
  return {{force.xyz, {diagonal.xyz, off.xyz}}, force.w, {diagonal.w, off.w}};
}

/// For solvers that move all of a pair's nodes at once, each by its own block. A node must then feel more
/// than its weight^2 of the pair's stiffness. It feels its |weight| times its mass times the scale, which by
/// Cauchy and Schwarz is enough. A node that the pair does not touch stays free: held back, it would pump
/// energy into a hard contact.
struct JacobiCoupling {
  static constexpr bool kIterates = false;

  template <class Real>
  MUSLIN_FN static Real scale(const CoupledPair<Real>& pair) {
    return scale(pair.weights, pair.x.numbers);
  }
  template <class Real>
  MUSLIN_FN static Real scale(const Vec4<Real>& weights, const Vec4<Real>& inverse_masses) {
    return dot(abs(weights.xyz), inverse_masses.xyz) + abs(weights.w) * inverse_masses.w;
  }

  /// The stiffness that stands in for other vertices and so slows convergence, along the normal and across
  /// it.
  template <class Real>
  MUSLIN_FN static Extras<Real> extras(const CoupledPair<Real>& pair, Real along, Real across) {
    if (!pair.pack_has_body) return {along, across};
    // On a body's face, the vertex is the pair's only unknown.
    const Real slows =
        select(pair.x.numbers.xyz.y == Real(0) && pair.x.numbers.w == Real(0), Real(0), Real(1));
    return {along * slows, across * slows};
  }

  /// The Hessian is per unit of the vertex's mass.
  template <class Real>
  MUSLIN_FN static ContactSum<Real> sum(const PairWorkspace& work, int first) {
    return sum_contacts<Real>(work, first, [&](int vertex) {
      RecordSum force;
      RecordSum diagonal;
      RecordSum off;
      float normal_force = 0;
      for_each_pair_term(work, vertex, [&](const PairTerm& term, float weight, uint32_t) {
        const float size = float_from(bits_of(weight) & 0x7FFFFFFFU);
        force.add(term.force, weight);
        diagonal.add(term.diagonal, size);
        off.add(term.off, size);
        normal_force += term.force.normal * size;
      });
      return ContactRecords{{force.total().xyz, normal_force}, diagonal.total(), off.total()};
    });
  }
};

}  // namespace muslin::MUSLIN_TARGET
