package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// Connection is an attempt to reach a host.
type Connection struct {
	// Host may be partly Unknown. Port is 0 if it is not known.
	Host string
	Port int
	// LookupOnly is set if it is enough that the name resolves.
	LookupOnly bool
	// Guessed is set if an unknown program was given the address, and may not connect to it at all.
	Guessed bool
}

// clients holds, for each well-known program, how to find what it connects to.
var clients = map[string]func(args []string, s *state) []Connection{}

func init() {
	register := func(names string, client func([]string, *state) []Connection) {
		for name := range strings.FieldsSeq(names) {
			clients[name] = client
		}
	}
	register("nc ncat netcat telnet", func(args []string, _ *state) []Connection {
		line := parseArguments(args, "-w -i -p -q -s -x -X -e --wait")
		// Nothing answers over UDP, and a listener calls no one.
		if line.option("-l", "-u") != "" {
			return nil
		}
		return connectionTo(line.operand(0), line.operand(1))
	})
	register("curl", webClient("-A -b -c -d -e -E -F -H -K -m -o -r -T -u -w -x -X -D --cacert --cert --connect-timeout --data --data-binary "+
		"--data-raw --data-urlencode --form --header --json --key --max-time --output --request --retry --retry-delay --retry-max-time --user --write-out"))
	register("wget", webClient("-O -o -P -T -t -U -w --header --post-data --timeout --tries"))
	register("pg_isready psql pg_dump pg_restore createdb", databaseClient("-p", "-U -d -c -f -v --username --dbname --command", "PGHOST"))
	register("mysql mysqladmin mysqldump mariadb mariadb-admin", databaseClient("-P", "-u -e -D --user", "MYSQL_HOST"))
	register("redis-cli valkey-cli", databaseClient("-p", "-a -n -u --user", ""))
	register("mongo mongosh clickhouse-client", databaseClient("", "-u -p --username --password --eval --query", ""))
	register("nslookup host getent", func(args []string, _ *state) []Connection {
		operands := slices.DeleteFunc(parseArguments(args, "-t").operands, func(operand string) bool { return operand == "hosts" || operand == "ahosts" })
		found := connectionTo(append(operands, "")[0], "")
		for i := range found {
			found[i].LookupOnly = true
		}
		return found
	})
	register("ping", func(args []string, s *state) []Connection {
		return clients["host"](parseArguments(args, "-c -w -W -i").operands, s)
	})
}

func webClient(valued string) func([]string, *state) []Connection {
	return func(args []string, _ *state) (found []Connection) {
		line := parseArguments(args, valued+" --url --resolve --proxy")
		if line.option("--resolve", "--proxy", "-x") != "" {
			return nil
		}
		for _, url := range append(line.operands, line.options["--url"]...) {
			port := "80"
			if strings.HasPrefix(url, "https://") {
				port = "443"
			}
			found = append(found, connectionTo(url, port)...)
		}
		return found
	}
}

func databaseClient(portOption, valued, hostVariable string) func([]string, *state) []Connection {
	return func(args []string, s *state) []Connection {
		if at := slices.IndexFunc(args, func(arg string) bool { return urlStart().MatchString(arg) }); at >= 0 {
			return ConnectionsIn(args[at])
		}
		line := parseArguments(args, "-h --host --port "+portOption+" "+valued)
		return connectionTo(cmp.Or(line.option("-h", "--host"), s.vars[hostVariable]), line.option(portOption, "--port"))
	}
}

var (
	urlStart    = lazy.Regexp(`^[\w:+]+://`)
	hostAndPort = lazy.Regexp(`^([-\w.` + Unknown + `]+)(?::([\w` + Unknown + `]*))?$`)
	// Go's MySQL driver writes tcp(HOST:PORT), and libpq and .NET write pairs such as host=HOST.
	hostInSettings = lazy.Regexp(`(?i)(?:tcp\(|\b(?:host|server)=)([^\s;&)]+)`)
	// addressOption matches the name of an option or a variable that holds an address.
	addressOption = lazy.Regexp(`(?i)(host|hostname|url|uri|addr|address|dsn|servers?|endpoint)$`)
	// advertised matches the name of an address that a program hands to its clients and does not connect to.
	advertised = lazy.Regexp(`(?i)public|external|callback|redirect|advertise|frontend|site_|root_url|origin`)
)

// NamesAddress reports whether an option or a variable of this name is likely to hold an address to connect to.
func NamesAddress(name string) bool {
	return addressOption().MatchString(name) && !advertised().MatchString(name)
}

// ConnectionsIn returns the hosts of a URL, a database's connection string, or a list of HOST:PORT.
func ConnectionsIn(address string) (found []Connection) {
	if match := hostInSettings().FindStringSubmatch(address); match != nil {
		address = match[1]
	}
	for host := range strings.SplitSeq(authorityOf(address), ",") {
		found = append(found, connectionTo(host, "")...)
	}
	return found
}

// authorityOf strips an address of its scheme, user and path.
func authorityOf(address string) string {
	address = urlStart().ReplaceAllString(strings.TrimSpace(address), "")
	address = address[strings.LastIndex(strings.Split(address, "?")[0], "@")+1:]
	if end := strings.IndexAny(address, "/?;"); end >= 0 {
		return address[:end]
	}
	return address
}

// connectionTo returns the connection to an address, if that is one. port counts only if the address has none.
func connectionTo(address, port string) []Connection {
	match := hostAndPort().FindStringSubmatch(authorityOf(address))
	if match == nil || strings.Trim(match[1], Unknown+"0123456789.") == "" || match[1] == "localhost" {
		return nil
	}
	// An unknown end of the host may hold a port.
	if strings.HasSuffix(match[0], Unknown) && match[2] == "" && urlStart().MatchString(address) {
		port = ""
	}
	number, _ := strconv.Atoi(cmp.Or(match[2], port))
	return []Connection{{Host: strings.TrimSuffix(match[1], "."), Port: number}}
}

// isWaiter reports whether a program is one of the many whose job is to wait for what its arguments name.
func isWaiter(program string) bool {
	return strings.Contains(strings.ToLower(program), "wait") || program == "dockerize"
}

func connectionsOf(program string, args []string, s *state) (found []Connection) {
	if client := clients[program]; client != nil {
		return client(args, s)
	}
	for i, arg := range args {
		name, value, isPair := strings.Cut(arg, "=")
		if !isPair || urlStart().MatchString(arg) {
			if name, value = "", arg; i > 0 && strings.HasPrefix(args[i-1], "-") {
				name = args[i-1]
			}
		}
		if arg == "--" && isWaiter(program) {
			break
		}
		// A bare --host without a port is as often a name to listen on, or to put into a certificate.
		isVague := strings.HasPrefix(strings.TrimLeft(name, "-"), "host") && !strings.Contains(value, ":") && !isWaiter(program)
		named := NamesAddress(name) && !isVague || isWaiter(program) && (name == "-h" || strings.Contains(value, ":") || name == "" && len(args) <= 2)
		if named || urlStart().MatchString(value) && !advertised().MatchString(name) {
			found = append(found, ConnectionsIn(value)...)
		}
	}
	for i := range found {
		found[i].Guessed = true
	}
	return found
}
