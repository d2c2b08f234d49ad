// What is written here is stored data, which docs/records.md describes. Members may be added, but
// none may change its meaning.
#include "passes/distribute/record.h"

#include "gcc/remarks.h"
#include "model/describe.h"
#include "model/plan/body.h"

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
  static constexpr std::array kinds{"invariant", "index", "compute", "load",  "store",
                                    "init",      "read",  "update",  "final", "output"};
  std::vector<Json> statements;
  for (const Statement &it : lifted.nest.statements) {
    const std::vector<StatementId> ids = it.inputs();
    const std::vector<unsigned> inputs(ids.begin(), ids.end());
    statements.push_back(Json::object(
        {{"kind", kinds[static_cast<unsigned>(it.kind)]},
         {"loop", optional_id(it.loop)},
         {"line", it.line},
         {"file", other_file(lifted, it, loop_file)},
         {"name", it.text.empty() ? Json() : Json(it.text)},
         {"inputs", Json::array({inputs.begin(), inputs.end()})},
         {"scalar", flag(it.loop != none && !has_vector_form(lifted.nest, it, it.loop))}}));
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
  static constexpr std::array kinds{"scalar", "control", "flow", "anti", "output"};
  std::vector<Json> found;
  for (const Dependence &it : dependences) {
    if (!it.through_memory() && it.kind != Dependence::Kind::Flow)
      continue;
    const LoopId carrier = carrier_of(nest, it);
    const std::optional<long> distance =
        carrier == none ? std::nullopt : it.distance(nest.loops[carrier].depth);
    found.push_back(Json::object({{"kind", kinds[static_cast<unsigned>(it.kind)]},
                                  {"from", unsigned{it.source}},
                                  {"to", unsigned{it.sink}},
                                  {"loop", optional_id(carrier)},
                                  {"distance", distance ? Json(*distance) : Json()},
                                  {"assumed", flag(!is_certain(nest, it))}}));
  }
  return found;
}

Json schedule_json(const Node &node) {
  static constexpr std::array kinds{"sequence", "step", "tile", "loop", "split"};
  if (node.kind == Node::Kind::Step)
    return unsigned{node.statement};
  std::vector<Json> body;
  for (const Node &child : node.children)
    body.push_back(schedule_json(child));
  return Json::object({{"kind", kinds[static_cast<unsigned>(node.kind)]},
                       {"loop", optional_id(node.loop)},
                       {"width", node.width ? Json(node.width) : Json()},
                       {"unrolled", flag(node.unrolled)},
                       {"vector", flag(node.vector)},
                       {"body", Json::array(body)}});
}

} // namespace

void record_model(const dump_user_location_t &location, const Decision &decision, bool is_changed) {
  if (!is_recording() || !decision.dependences)
    return;
  const Nest &nest = decision.lifted.nest;
  const std::vector<Json> dependences = dependences_json(nest, *decision.dependences);
  if (dependences.size() > most_dependences)
    return;
  record_note(
      location, "loop",
      {{"loops", loops_json(nest)},
       {"statements", statements_json(decision.lifted, LOCATION_FILE(location.get_location_t()))},
       {"dependences", Json::array(dependences)},
       {"schedule", is_changed ? schedule_json(decision.schedule) : Json()}});
}

} // namespace cleave
