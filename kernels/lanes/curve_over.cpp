#include "kernels/lanes/curve_over.hpp"

#include <map>
#include <mutex>

#include "kernels/core/parallel.hpp"
#include "kernels/lanes/point_layout.hpp"

namespace cryptosweep::lanes {
namespace {

template <class F>
class CurveOver final : public BatchCurve {
  using Affines = OrZero<Affine<F>>;
  using Jacobians = OrZero<Jacobian<F>>;
  static constexpr u64 degree = PointLayout<F>::degree;

 public:
  explicit CurveOver(const CurveDefinition<F>& definition)
      : curve_(definition), layout_(*definition.field, definition.number_words) {}

  u64 lanes() const override { return layout_.lanes(); }
  // On bn-638 a product in four lanes takes nearly as long as four in scalar code.
  u64 good_batch() const override { return curve_.field->words() > 8 && lanes() < max_lanes ? 8 * lanes() : lanes(); }
  u64 point_words() const override { return layout_.point_words(); }
  u64 parts() const override { return curve_.splitter.parts(); }
  ScalarList split(const ScalarList& ks) const override { return curve_.splitter.split(ks); }
  PointRows rows(u64 size) const override { return {size, layout_.row_words()}; }
  PointRows rows_of(ConstOuterPoints points) const override { return doubled_rows_of(points, 1, 0); }

  PointRows doubled_rows_of(ConstOuterPoints points, u64 places, u64 spacing) const override {
    const u64 size = count(points);
    PointRows out = rows(places * size);
    // Vectors wait here for their common inversion, with their first row and their number of rows.
    Scratch<Jacobians> waiting;
    waiting.reserve(std::min(chunk_vectors, places * ceil_div(size, lanes())));
    std::vector<std::pair<u64, u64>> targets;
    const auto flush = [&] {
      const auto affine = normalized<F>(waiting);
      for (u64 i = 0; i < affine.size(); ++i) layout_.scatter(affine[i], out, targets[i].first, targets[i].second);
      waiting.clear();
      targets.clear();
    };
    for (u64 first = 0; first < size; first += lanes()) {
      const u64 used = std::min(lanes(), size - first);
      const ConstOuterPoints own = some(points, first, used);
      if (places == 1 && layout_.are_normalized(own)) {
        layout_.scatter(layout_.load_affine(own), out, first, used);
        continue;
      }
      Jacobians p = layout_.load(own);
      if (places == 1 && p.present == 0) {
        layout_.scatter({}, out, first, used);
        continue;
      }
      for (u64 place = 0; place < places; ++place) {
        if (place > 0) twice(p, spacing, curve_.a_is_minus_3);
        waiting.push_back(p);
        targets.emplace_back(place * size + first, used);
        if (waiting.size() == chunk_vectors) flush();
      }
    }
    flush();
    return out;
  }

  std::unique_ptr<RowAdder> row_adder() const override { return std::make_unique<Adder>(*this); }

  void fill_with_images(PointRows& rows, u64 first) const override {
    const auto& [x_factor, y_factor] = curve_.image_factors;
    for (u64 from = 0; from + first < rows.size();) {
      const u64 used = std::min({lanes(), first, rows.size() - first - from});
      Affines p;
      layout_.gather(p, layout_.lane_rows(used, [&](u64 lane) { return Summand{rows[from + lane]}; }));
      if (p.present != 0) p.point = {conjugate(p.point.x) * x_factor, conjugate(p.point.y) * y_factor};
      layout_.scatter(p, rows, from + first, used);
      from += used;
    }
  }

  std::unique_ptr<RunningSums> running_sums(u64 count, Steps steps) const override {
    const u64 vectors = ceil_div(count, lanes());
    if (affine_cost(vectors, steps) < jacobian_cost(vectors, steps))
      return std::make_unique<InAffineForm>(*this, vectors);
    return std::make_unique<InJacobianForm>(*this, vectors);
  }

  double cost(u64 count, Steps steps) const override {
    const u64 chunks = ceil_div(count, chunk_vectors * lanes());
    const u64 vectors = ceil_div(count, std::max(chunks, u64{1}) * lanes());
    return static_cast<double>(chunks) * std::min(affine_cost(vectors, steps), jacobian_cost(vectors, steps));
  }

 private:
  class Adder final : public RowAdder {
   public:
    explicit Adder(const CurveOver& on) : on_(on), sums_(most_vectors, on.curve_.a_is_minus_3) {}

    void add_each(std::span<const Addition> additions) override { add_in_chunks(additions); }
    void add_up_each(std::span<const TermList> lists) override { add_in_chunks(lists); }

   private:
    static constexpr u64 most_vectors = 4 * chunk_vectors;

    static u64 size_of(const Addition&) { return 2; }
    static u64 size_of(const TermList& list) { return list.terms.size(); }
    static Summand term_of(const Addition& addition, u64 i) { return i == 0 ? addition.a : addition.b; }
    static Summand term_of(const TermList& list, u64 i) { return i < list.terms.size() ? list.terms[i] : Summand(); }

    template <class List>
    void add_in_chunks(std::span<const List> lists) {
      const u64 lanes = on_.lanes();
      const u64 chunks = ceil_div(lists.size(), most_vectors * lanes);
      const u64 vectors = ceil_div(lists.size(), std::max(chunks, u64{1}) * lanes);
      sums_.make_room(vectors);
      for (u64 first = 0; first < lists.size(); first += vectors * lanes)
        add(lists.subspan(first, std::min(vectors * lanes, lists.size() - first)));
    }

    template <class List>
    void add(std::span<const List> lists) {
      const u64 vectors = ceil_div(lists.size(), on_.lanes());
      for (u64 round = 0, active = vectors; active > 0; ++round) {
        for (u64 i = 0; i < active; ++i) {
          if constexpr (std::same_as<List, TermList>)
            for (const TermList& list : on_.layout_.vector_at(lists, i + 2 * PointLayout<F>::lookahead))
              if (round < list.terms.size()) __builtin_prefetch(&list.terms[round]);
          for (const List& later : on_.layout_.vector_at(lists, i + PointLayout<F>::lookahead))
            on_.layout_.prefetch(term_of(later, round));
          const auto own = on_.layout_.vector_at(lists, i);
          const LaneRows term = on_.layout_.lane_rows(own.size(), [&](u64 lane) { return term_of(own[lane], round); });
          round == 0 ? on_.layout_.gather(sums_.sum(i), term) : on_.layout_.begin_addition(sums_, i, term);
        }
        sums_.finish_steps();
        while (active > 0 && size_of(lists[(active - 1) * on_.lanes()]) <= round + 1) --active;
      }
      for (u64 i = 0; i < vectors; ++i) {
        const auto own = on_.layout_.vector_at(lists, i);
        for (u64 lane = 0; lane < own.size(); ++lane) on_.layout_.scatter(sums_.sum(i), lane, own[lane].sum);
      }
    }

    const CurveOver& on_;
    AffineSums<F> sums_;
  };

  class InAffineForm final : public RunningSums {
   public:
    InAffineForm(const CurveOver& on, u64 vectors) : on_(on), sums_(vectors, on.curve_.a_is_minus_3) {
      sums_.make_room(vectors);
    }

    void twice(u64 times) override {
      for (u64 step = 0; step < times; ++step) {
        for (u64 i = 0; i < sums_.sums().size(); ++i) sums_.begin_doubling(i);
        sums_.finish_steps();
      }
    }
    void add(std::span<const Summand> terms) override {
      for (u64 i = 0; i < sums_.sums().size(); ++i)
        on_.layout_.begin_addition(sums_, i, on_.layout_.lane_rows(terms, i));
      sums_.finish_steps();
    }
    void finish(OuterPoints out, bool) override { on_.layout_.store(sums_.sums(), out); }

   private:
    const CurveOver& on_;
    AffineSums<F> sums_;
  };

  class InJacobianForm final : public RunningSums {
   public:
    InJacobianForm(const CurveOver& on, u64 vectors) : on_(on), sums_(vectors) {}

    void twice(u64 times) override {
      for (Jacobians& sum : sums_) lanes::twice(sum, times, on_.curve_.a_is_minus_3);
    }
    void add(std::span<const Summand> terms) override {
      Affines term;
      for (u64 i = 0; i < sums_.size(); ++i) {
        on_.layout_.gather(term, on_.layout_.lane_rows(terms, i));
        lanes::add(sums_[i], term, on_.curve_.a_is_minus_3);
      }
    }
    void finish(OuterPoints out, bool are_normalized) override {
      are_normalized ? on_.layout_.template store<Affine<F>>(normalized<F>(sums_), out)
                     : on_.layout_.template store<Jacobian<F>>(sums_, out);
    }

   private:
    const CurveOver& on_;
    Scratch<Jacobians> sums_;
  };

  /// One inversion, in scalar code, takes as long as this many products of a vector.
  double inversion_cost() const { return 11 * static_cast<double>(lanes()); }

  static double cost_of(Steps steps, double doubling, double addition) {
    return static_cast<double>(steps.doublings) * doubling + static_cast<double>(steps.additions) * addition;
  }
  double affine_cost(u64 vectors, Steps steps) const {
    return static_cast<double>(vectors) * (degree == 1 ? cost_of(steps, 8, 7.5) : cost_of(steps, 20, 18)) +
           cost_of(steps, inversion_cost(), inversion_cost());
  }
  double jacobian_cost(u64 vectors, Steps steps) const {
    return static_cast<double>(vectors) * (degree == 1 ? cost_of(steps, 7, 11.5) + 7 : cost_of(steps, 19.5, 32) + 18) +
           inversion_cost();
  }

  CurveDefinition<F> curve_;
  PointLayout<F> layout_;
};

}  // namespace

template <class F>
const BatchCurve& curve_over(const Field& field, CurveDefinition<F> (*define)(const Field&)) {
  static std::map<const Field*, CurveOver<F>> curves;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const auto known = curves.find(&field);
  return (known != curves.end() ? known : curves.emplace(&field, define(field)).first)->second;
}

template const BatchCurve& curve_over(const Field&, CurveDefinition<Fp> (*)(const Field&));
template const BatchCurve& curve_over(const Field&, CurveDefinition<Fp2> (*)(const Field&));

void BatchCurve::in_chunks(u64 count, const std::function<void(u64, u64)>& work, u64 most_vectors) const {
  const u64 vectors = ceil_div(count, lanes());
  const u64 threads = available_threads();
  const u64 chunks = std::min(vectors, threads * ceil_div(vectors, threads * most_vectors));
  parallel_for(chunks, [&](u64 chunk) {
    const u64 first = vectors * chunk / chunks * lanes();
    work(first, std::min(count, vectors * (chunk + 1) / chunks * lanes()) - first);
  });
}

}  // namespace cryptosweep::lanes
