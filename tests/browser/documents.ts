/** Documents to review, for the tests and the benchmark. */

export const PLAN = `# Sessions

They live in **memory
today**, in each process.

## Steps

1. Add a table
   - with an index
2. Read from it

| Store | Read |
|---|---|
| Postgres | 1.4 ms |
| Redis | 0.3 ms |

\`\`\`sql
CREATE TABLE sessions (id bytea);
DROP TABLE logins;
\`\`\`

[unseen]: https://example.com/hidden
`;

export const DIFF = `diff --git a/src/db.rs b/src/db.rs
index 1111111..2222222 100644
--- a/src/db.rs
+++ b/src/db.rs
@@ -10,4 +10,3 @@ fn open() {
 let pool = Pool::new();
-let 𝓃 = retries(3);
-audit();
+let 𝓃 = retries(30);
 pool
diff --git a/old.md b/docs/new.md
similarity index 100%
rename from old.md
rename to docs/new.md
diff --git a/run.sh b/run.sh
new file mode 100755
--- /dev/null
+++ b/run.sh
@@ -0,0 +1,2 @@
+set -e
+cargo run
`;

/** Each file takes 100 lines, of which 16 are changes. */
export function longDiff(files) {
  const group = (file, at) => [
    ...Array.from({ length: 10 }, (_, line) => `     let value_${at}_${line} = read(${file});`),
    `-    write(file_${file}, "part ${at}", 3);`,
    `+    write(file_${file}, "part ${at}", 30);`,
  ];
  const file = (_, at) => [
    `diff --git a/src/file${at}.rs b/src/file${at}.rs`,
    `--- a/src/file${at}.rs`,
    `+++ b/src/file${at}.rs`,
    "@@ -1,88 +1,88 @@",
    ...Array.from({ length: 8 }, (_, part) => group(at, part)).flat(),
  ];
  return `${Array.from({ length: files }, file).flat().join("\n")}\n`;
}
