//! Links the core, whose bindings become the module's exports.

use toolsift as _;
