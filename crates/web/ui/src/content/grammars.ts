// biome-ignore-all assist/source/organizeImports: each language extends those before it
// A script of its own, which only a form with code loads.
import "prismjs/components/prism-core.js";
import "prismjs/components/prism-markup.js";
import "prismjs/components/prism-css.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-javascript.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-jsx.js";
import "prismjs/components/prism-tsx.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-sql.js";
import "prismjs/components/prism-yaml.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-markdown.js";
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
import type * as PrismApi from "prismjs";

declare const Prism: typeof PrismApi;

// Otherwise it rewrites the page's code elements as markup.
Prism.manual = true;
