motto: hello
