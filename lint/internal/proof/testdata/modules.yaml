texts and numbers:
  main.tf: |
    locals {
      result = {
        numbers = [abs(-2), ceil(1.2), floor(1.8), max(1, 3), min(1, 3), pow(2, 3), parseint("ff", 16), sum([1, "2"]), 7 % 4, 1 / 4]
        cases   = [lower("Ab"), upper("Ab"), title("a b"), chomp("a\n"), trim("-a-", "-"), trimspace(" a "), trimprefix("ab", "a"), trimsuffix("ab", "b")]
        parts   = [join("-", ["a", 1]), split(",", "a,b"), substr("abcd", 1, -1), indent(2, "a\nb"), format("%s-%03d", "a", 7), formatlist("%s!", ["a", "b"])]
        found   = [regex("[0-9]+", "a12"), regexall("[a-z]", "a1b"), replace("a.b", ".", "-"), replace("a12", "/[0-9]+/", "x"), replace(10, 1, 2)]
        tests   = [startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b"), length("äb"), basename("a/b.c"), dirname("a/b.c")]
        coded   = [base64encode("a"), base64decode("YQ=="), urlencode("a b"), md5("a"), sha1("a"), sha256("a")]
        types   = [tostring(1), tonumber("1"), tobool("true"), "${1}", "${1}${true}", 1 == "1"]
      }
    }
collections:
  main.tf: |
    locals {
      ports = { web = 80, admin = 81 }
      result = {
        lists  = [concat([1], ["a"]), flatten([[1], [[2]]]), compact(["", "a"]), distinct([1, 1]), reverse([1, 2]), slice([1, 2, 3], 1, 2), sort(["b", "a"])]
        picks  = [element(["a", "b"], 3), index(["a", "b"], "b"), one([]), one(["a"]), coalesce("", null, "a"), coalescelist([], [1]), chunklist([1, 2, 3], 2)]
        maps   = [keys(local.ports), values(local.ports), merge(local.ports, null, { web = "x" }), zipmap(["a"], [1]), length(local.ports), tomap({ a = 1, b = "c" })]
        looks  = [lookup(local.ports, "web"), lookup(local.ports, "db", "none"), lookup(local.ports, "db", null), try(local.ports.db, 0), can(local.ports.web)]
        sets   = [toset(["b", "a", "b"]), setunion(["a"], ["b"]), setintersection(["a"], ["a", "b"]), setsubtract(["a", "b"], ["a"]), setproduct(["a"], [1, 2])]
        truths = [alltrue([]), alltrue([true, "false"]), anytrue([]), anytrue([false, true]), contains(["a"], "a")]
        loops  = [[for name, port in local.ports : "${name}:${port}" if port > 80], { for n in range(4) : n % 2 => n... }, [local.ports][*].web]
      }
    }
templates and encodings:
  main.tf: |
    locals {
      result = {
        file     = file("${path.module}/files/a.yaml")
        listed   = [fileset(path.module, "files/*"), fileexists("files/a.yaml"), fileexists("files/none")]
        template = templatefile("files/b.tftpl", { hosts = ["a", "b"], tls = true, port = 80 })
        heredoc  = <<-END
          a: $${kept}
            b: ${1 + 1}
        END
        encoded  = [yamlencode({ b = [1, "2", null], a = { on = "yes", text = "a\nb" }, c = {} }), jsonencode({ b = [], a = "<" })]
        decoded  = [yamldecode(file("files/a.yaml")), jsondecode("[1.5]"), csvdecode("a,b\n1,2")]
      }
    }
  files/a.yaml: "port: 080\nsize: 1e3\nquoted: '1'\n"
  files/b.tftpl: |
    hosts:
    %{ for host in hosts ~}
      - ${upper(host)}:${port}
    %{ endfor ~}
    %{ if tls }tls: true%{ else }tls: false%{ endif }
variables and modules:
  main.tf: |
    variable "a" { default = "default" }
    variable "b" { default = "default" }
    variable "c" { default = "default" }
    variable "port" { type = string }
    variable "token" {
      default   = "made-up-words"
      sensitive = true
    }
    module "counted" {
      source   = "./inner"
      count    = 2
      settings = { name = "n${count.index}" }
      size     = null
    }
    module "keyed" {
      source   = "./inner"
      for_each = { east = 1 }
      settings = { name = each.key, port = "8${each.value}" }
    }
    locals {
      changed = "first"
      result = {
        variables = [var.a, var.b, var.c, var.port, "t-${var.token}", local.changed]
        modules   = [module.counted[*].all, module.keyed["east"].all, module.counted[1].folder, path.root]
      }
    }
  override.tf: "locals {\n  changed = \"second\"\n}\n"
  terraform.tfvars: "a = \"plain\"\nb = \"plain\"\nport = 80\n"
  site.auto.tfvars.json: '{"b": "auto"}'
  inner/main.tf: |
    variable "settings" { type = object({ name = string, port = optional(number, 80), tags = optional(map(string)) }) }
    variable "size" {
      default  = 3
      nullable = false
    }
    output "all" { value = merge(var.settings, { size = var.size }) }
    output "folder" { value = path.module }
