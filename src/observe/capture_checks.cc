// The part of the checker that follows captures.
#include <algorithm>
#include <variant>

#include "observe/checker.h"
#include "observe/messages.h"
#include "runtime/graph.h"

namespace foothill::observe {
namespace {

// Whether the step draws random numbers by a seed and an offset that the plan holds.
bool HasFixedSeed(const Step& step) {
  return std::holds_alternative<Permutation>(step.kind) ||
         (std::holds_alternative<Random>(step.kind) && step.inputs.empty());
}

}  // namespace

void Checker::CaptureBegan(const Graph& graph, bool global) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  Capture& capture = captures_.try_emplace(&graph, ConflictReporter()).first->second;
  capture.began = site;
  capture.global = global;
}

// A replay runs on one stream, so the races between a graph's streams are looked for here.
void Checker::Capturing(const Submission& submission, const Graph& graph, const Site** site) {
  const Actor actor = Actor::Of(submission.origin);
  *site = actor.site;
  const std::lock_guard lock(mutex_);
  const auto* launch = std::get_if<Launch>(&submission.command);
  if (launch != nullptr && std::ranges::any_of(launch->plan->steps, HasFixedSeed)) {
    reports_.Add(Mistake::kFrozenSeed, *actor.site, [&] { return WordFrozenSeed(actor); });
  }
  // A gate from outside the graph has no place in its order.
  const auto* wait = std::get_if<Wait>(&submission.command);
  if (wait != nullptr && !wait->gate->captured) return;

  Capture& capture = captures_.try_emplace(&graph, ConflictReporter()).first->second;
  const std::span<const Use> uses = UsesOf(submission.command, actor);
  const std::shared_ptr<Moment> moment = capture.order.Submit(submission, uses);
  // The wait that draws a stream into the capture counts as its work.
  if (!uses.empty() || !capture.last_work.contains(actor.stream)) {
    capture.last_work[actor.stream] = {actor, moment};
  }
}

void Checker::CaptureEnded(const Graph& graph, bool abandoned) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  const auto capture = captures_.extract(&graph);
  if (capture.empty() || abandoned) return;
  for (const auto& [stream, work] : capture.mapped().last_work) {
    const Actor& actor = work.first;
    if (capture.mapped().order.HasAwaited(graph.origin(), *work.second)) continue;
    reports_.Add(
        Mistake::kUnjoinedStream, *site,
        [&] { return WordUnjoinedStream(*site, graph.origin(), actor); }, actor.site);
  }
}

}  // namespace foothill::observe
