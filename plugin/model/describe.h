// Words for the model: in the user's terms for remarks, and in full for the pass dump.
#pragma once

#include "model/guard/assumptions.h"
#include "model/dependence/dependence.h"

namespace cleave {

// "the store to 'a[i]' at line 7".
std::string describe(const Nest &nest, StatementId statement);
// Whether DEPENDENCE was found, rather than assumed because two addresses cannot be compared.
bool is_certain(const Nest &nest, const Dependence &dependence);
// "the load of 'a[i - 1]' at line 8 depends on the store to 'a[i]' at line 7".
std::string describe(const Nest &nest, const Dependence &dependence);

// These are stored in optimization records, so none may change.
const char *name_of(Statement::Kind kind);
const char *name_of(Dependence::Kind kind);

std::string dump(const Nest &nest);
std::string dump(const Nest &nest, const Dependences &dependences);
std::string dump(const Nest &nest, const std::vector<GuardTerm> &guard);

// NUMBER with one decimal.
std::string decimal(double number);

} // namespace cleave
