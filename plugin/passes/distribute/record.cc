// What is written here is stored data, which docs/records.md describes. Members may be added, but
// none may change its meaning.
#include "passes/distribute/record.h"

#include "gcc/remarks.h"
#include "model/describe.h"
#include "gcc/work.h"
#include "model/plan/vectorizer.h"
#include "model/schedule/print.h"

namespace cleave {
namespace {

// No picture could show more, and accesses that may alias have quadratically many.
constexpr std::size_t most_dependences = 2000;

Json optional_id(unsigned id) { return id == none ? Json() : Json(id); }
Json flag(bool is_set) { return is_set ? Json(true) : Json(); }

Json loops_json(const Nest &nest) {
  std::vector<Json> loops;
  for (const Loop &loop : nest.loops)
    loops.push_back(Json::object({{"line", loop.line}, {"parent", optional_id(loop.parent)}}));
  return Json::array(loops);
}

// The file that has STATEMENT's line, or null if that is unknown or is LOOP_FILE.
const char *other_file(const Lifted &lifted, const Statement &statement, const char *loop_file) {
  if (statement.source == none)
    return nullptr;
  const char *file = LOCATION_FILE(user_location(lifted.sources[statement.source].location));
  return file && loop_file && strcmp(file, loop_file) == 0 ? nullptr : file;
}

Json statements_json(const Lifted &lifted, const char *loop_file) {
  const Context context(lifted.nest, std::vector<Dependences>(1), current_machine());
  std::vector<Json> statements;
  for (const StatementId id : lifted.nest.statement_ids()) {
    const Statement &it = lifted.nest.statements[id];
    const std::vector<StatementId> ids = it.inputs();
    const std::vector<unsigned> inputs(ids.begin(), ids.end());
    statements.push_back(Json::object(
        {{"kind", name_of(it.kind)},
         {"loop", optional_id(it.loop)},
         {"line", it.line},
         {"file", other_file(lifted, it, loop_file)},
         {"name", it.text.empty() ? Json() : Json(it.text)},
         {"inputs", Json::array({inputs.begin(), inputs.end()})},
         {"scalar", flag(it.loop != none && !has_vector_form(context, id, dim_of(it.loop)))}}));
  }
  return Json::array(statements);
}

// The outermost loop in which the two ends of DEPENDENCE are in different iterations.
LoopId carrier_of(const Nest &nest, const Dependence &dependence) {
  for (const LoopId loop : nest.common_loops(dependence.source, dependence.sink))
    if (dependence.less & only(loop))
      return loop;
  return none;
}

// Values show in each statement's inputs. A variable can be given a new place for each value, so
// only its flow is a constraint.
std::vector<Json> dependences_json(const Nest &nest, const Dependences &dependences) {
  std::vector<Json> found;
  for (const Dependence &it : dependences) {
    if (!it.through_memory() && it.kind != Dependence::Kind::Flow)
      continue;
    const LoopId carrier = carrier_of(nest, it);
    const std::optional<long> distance =
        carrier == none ? std::nullopt : it.distance(nest.loops[carrier].depth);
    found.push_back(Json::object({{"kind", name_of(it.kind)},
                                  {"from", unsigned{it.source}},
                                  {"to", unsigned{it.sink}},
                                  {"loop", optional_id(carrier)},
                                  {"distance", distance ? Json(*distance) : Json()},
                                  {"assumed", flag(!is_certain(nest, it))}}));
  }
  return found;
}

// The members of a node that runs the iterations of the group of LOOP.
Json::Members group_members(const Node &loop) {
  const Grouping &grouping = loop.grouping;
  const bool is_vector = grouping.lanes > 1 || grouping.mode == Grouping::Mode::Delegated;
  return {{"loop", unsigned{loop.dim}},
          {"width", grouping.is_jammed() && !is_vector ? Json(grouping.width()) : Json()},
          {"unrolled", flag(grouping.is_jammed() && !is_vector)},
          {"vector", flag(is_vector)},
          {"lanes", grouping.lanes > 1 ? Json(grouping.width()) : Json()}};
}

Json node_json(const char *kind, Json::Members members, const std::vector<Json> &body) {
  members.insert(members.begin(), {"kind", kind});
  members.emplace_back("body", Json::array(body));
  return Json::object(members);
}

// The format has a group as a tile, with a loop over its iterations around each block below it.
// GROUPS are those around NODE.
std::vector<Json> schedule_json(const Node &node, std::vector<const Node *> groups) {
  const bool is_tile = node.is_jammed() && (node.height() > 1 || node.grouping.lanes == 1);
  if (is_tile)
    groups.push_back(&node);
  std::vector<Json> body;
  for (const Step &step : node.steps)
    body.emplace_back(unsigned{step.statement});
  for (const Schedule &child : node.children)
    for (const Json &part : schedule_json(*child, groups))
      body.push_back(part);

  switch (node.kind) {
  case Node::Kind::Block:
    for (auto group = groups.rbegin(); group != groups.rend(); ++group)
      body = {node_json("loop", group_members(**group), body)};
    return body;
  case Node::Kind::Sequence:
    return {node_json("sequence", {}, body)};
  case Node::Kind::Split:
    return {node_json("split", {}, body)};
  case Node::Kind::Choice:
    return {node_json("sequence", {{"when_large", body[1]}}, {body[0]})};
  case Node::Kind::Strip:
    return {node_json("tile", {{"loop", unsigned{node.dim}}, {"width", node.width}}, body)};
  case Node::Kind::For:
    break;
  }
  if (!is_tile)
    return {node_json("loop", group_members(node), body)};
  return {node_json("tile",
                    {{"loop", unsigned{node.dim}},
                     {"width", node.grouping.width()},
                     {"unrolled", flag(node.grouping.lanes == 1)}},
                    body)};
}

} // namespace

Json::Members model_note(const Decision &decision, const char *loop_file) {
  if (!is_recording() || !decision.dependences)
    return {};
  const Nest &nest = decision.lifted.nest;
  const std::vector<Json> dependences = dependences_json(nest, *decision.dependences);
  if (dependences.size() > most_dependences)
    return {};
  return {{"loops", loops_json(nest)},
          {"statements", statements_json(decision.lifted, loop_file)},
          {"dependences", Json::array(dependences)}};
}

Json::Members plan_note(const Decision &decision) {
  if (!is_recording())
    return {};
  constexpr double hundredths = 100;
  const std::vector<std::string> code = pseudo_code(decision.lifted.nest, decision.layout());
  const long estimate = std::lround(decision.plan.speed_up * hundredths);
  return {{"schedule", schedule_json(*decision.layout().schedule(), {})[0]},
          {"code", Json::array({code.begin(), code.end()})},
          {"estimate", estimate ? Json(estimate) : Json()}};
}

} // namespace cleave
