#include "triples/sparql/join/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace wordwarp::triples {
namespace {

using Variables = std::set<Variable>;
/// From a variable to the copy that stands for it.
using Copies = std::map<Variable, Variable>;

void add_variables(const Expression& expression, Variables& found) {
  if (expression.kind == Expression::Kind::kVariable) found.insert(expression.variable);
  for (const Expression& argument : expression.arguments) add_variables(argument, found);
}

void add_variables(const Group::Part& part, Variables& found) {
  for (const Slot& slot : part.pattern) {
    if (slot.variable) found.insert(*slot.variable);
  }
  for (const Group& group : part.groups) {
    for (const Group::Part& inner : group.parts) add_variables(inner, found);
    for (const Expression& filter : group.filters) add_variables(filter, found);
  }
}

Variables variables_of(const auto& item) {
  Variables found;
  add_variables(item, found);
  return found;
}

/// The variables that every result of the part binds.
Variables certain_in(const Group::Part& part) {
  if (part.groups.empty()) return variables_of(part);
  Variables common;
  if (part.is_optional) return common;
  for (const Group& group : part.groups) {
    Variables own;
    for (const Group::Part& inner : group.parts) own.merge(certain_in(inner));
    if (&group == part.groups.data()) common = own;
    std::erase_if(common, [&](Variable variable) { return !own.contains(variable); });
  }
  return common;
}

/// Follows a group from its start, to learn which variables it tests while they may be unbound.
struct Scope {
  void test(const Variables& variables) {
    for (const Variable variable : variables) {
      if (!certain.contains(variable)) uncertain.insert(variable);
    }
  }
  void pass(const Group::Part& part) {
    if (part.is_optional) test(variables_of(part));
    certain.merge(certain_in(part));
  }
  [[nodiscard]] bool is_disturbed_by(const Group::Part& part) const {
    return !uncertain.empty() && std::ranges::any_of(variables_of(part), [&](Variable variable) {
      return uncertain.contains(variable);
    });
  }

  Variables certain;
  Variables uncertain;
};

Variable copy_of(Variable variable, const Copies& copies) {
  const auto found = copies.find(variable);
  return found == copies.end() ? variable : found->second;
}

class Planner {
 public:
  Planner(const StoreFile& store, Plan& plan) : store_(&store), plan_(&plan) {}

  Tasks outermost(const Group& group) {
    Tasks tasks = parts(group, {});
    for (const Expression& filter : group.filters) add_filter(filter, {}, tasks);
    return tasks;
  }

 private:
  const Task* add(Task task) { return &plan_->all.emplace_back(std::move(task)); }

  /// The filters of an optional's group also see the variables before the optional.
  Tasks nested(const Group& group, bool is_optional, const Copies& outer) {
    Scope scope;
    for (const Group::Part& part : group.parts) scope.pass(part);
    for (const Expression& filter : group.filters) {
      if (!is_optional) scope.test(variables_of(filter));
    }
    Copies inner = outer;
    for (const Variable variable : scope.uncertain) inner[variable] = plan_->width++;
    Tasks tasks = parts(group, inner);
    for (const Variable variable : scope.uncertain) {
      tasks.push_back(add({.kind = Task::Kind::kMerge,
                           .turn = ++turns_,
                           .variables = {copy_of(variable, outer), inner[variable]}}));
    }
    for (const Expression& filter : group.filters)
      add_filter(filter, is_optional ? outer : inner, tasks);
    return tasks;
  }

  Tasks parts(const Group& group, const Copies& copies) {
    Tasks tasks;
    Scope scope;
    for (const Group::Part& part : group.parts) {
      // What would bind a variable that an earlier optional tests must wait for that optional.
      const bool waits = part.is_optional || scope.is_disturbed_by(part);
      Task task{.kind = part.is_optional ? Task::Kind::kOptional : Task::Kind::kUnion,
                .turn = waits ? ++turns_ : Task::kAnyTime};
      if (part.is_optional) task.variables = {plan_->width++};
      if (part.groups.empty()) task.branches = {{add({.step = step(part.pattern, copies)})}};
      for (const Group& inner : part.groups)
        task.branches.push_back(nested(inner, part.is_optional, copies));
      if (task.branches.size() == 1 && !waits) {
        tasks.insert(tasks.end(), task.branches[0].begin(), task.branches[0].end());
      } else {
        tasks.push_back(add(std::move(task)));
      }
      scope.pass(part);
    }
    return tasks;
  }

  /// Each side of && is a filter of its own, so that it can be done as early as possible.
  void add_filter(const Expression& filter, const Copies& copies, Tasks& tasks) {
    if (filter.kind == Expression::Kind::kAnd) {
      for (const Expression& side : filter.arguments) add_filter(side, copies, tasks);
      return;
    }
    Task task{.kind = Task::Kind::kFilter, .turn = ++turns_, .condition = filter};
    task.condition.for_each([&](Expression& part) {
      task.is_random = task.is_random || part.kind == Expression::Kind::kRandom;
      if (part.kind != Expression::Kind::kVariable) return;
      part.variable = copy_of(part.variable, copies);
      task.variables.push_back(part.variable);
    });
    tasks.push_back(add(std::move(task)));
  }

  [[nodiscard]] Step step(const Pattern& pattern, const Copies& copies) const {
    Step step;
    for (std::size_t place = 0; place < 3; ++place) {
      const Slot& slot = pattern.at(place);
      if (slot.variable) {
        step.variables.at(place) = copy_of(*slot.variable, copies);
        continue;
      }
      const std::optional<TermId> id = store_->find(slot.term);
      step.terms.at(place) = id.value_or(0);
      step.is_hopeless = step.is_hopeless || !id;
    }
    return step;
  }

  const StoreFile* store_;
  Plan* plan_;
  std::size_t turns_ = Task::kAnyTime;
};

}  // namespace

Plan::Plan(const StoreFile& store, const Query& query)
    : width(std::max<std::size_t>(query.variables.size(), 1)) {
  top = Planner(store, *this).outermost(query.where);
}

}  // namespace wordwarp::triples
