fails:
  - name: a loop without its end
    severity: warning
    cures:
      - name: closing it
        edit: [&closed {old: "exec web", new: "done\n              exec web"}]
  - name: a variable that nothing sets
    edit: [*closed, {old: for file, new: for key}]
    severity: note
  - name: a variable between single quotes
    edit: [*closed, {old: '"$file"', new: "'https://example.com/$file'"}]
    severity: note
  - name: arguments that the shell keeps
    edit: [{old: "[sh, -c]", new: "[sh, -c, web, serve]"}]
    severity: note
nearMisses:
  - name: the environment sets it
    edit: [*closed, {old: for file, new: for key}, {old: "          args:", new: "          env: [{name: file, value: a}]\n          args:"}]
