#pragma once

#include <boost/container/small_vector.hpp>

namespace primejump {

/// Working storage that stays on the stack for small models.
template <class Element>
using SmallVector = boost::container::small_vector<Element, 24>;

}  // namespace primejump
