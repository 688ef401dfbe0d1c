// biome-ignore-all assist/source/organizeImports: each language extends those before it
// Loaded only for code in a language that the form's own script lacks.
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-csharp.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-kotlin.js";
import "prismjs/components/prism-swift.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-docker.js";
import "prismjs/components/prism-graphql.js";
import "prismjs/components/prism-ini.js";
import "prismjs/components/prism-markup-templating.js";
import "prismjs/components/prism-php.js";
import "prismjs/components/prism-lua.js";
import "prismjs/components/prism-elixir.js";
import "prismjs/components/prism-hcl.js";
import "prismjs/components/prism-makefile.js";
import "prismjs/components/prism-nix.js";
import "prismjs/components/prism-powershell.js";
import "prismjs/components/prism-protobuf.js";
import "prismjs/components/prism-scala.js";
import "prismjs/components/prism-dart.js";
import "prismjs/components/prism-zig.js";
