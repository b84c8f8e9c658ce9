package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func expect(t *testing.T, forms, values []string) {
	t.Helper()
	for _, form := range forms {
		for _, value := range values {
			text := fmt.Sprintf(form, value)
			if got, want := Mask(text), fmt.Sprintf(form, Masked); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestHardPasswordsInEveryForm(t *testing.T) {
	expect(t, []string{
		"DB_PASSWORD_PROD=%s", "export PGPASSWORD=%s; psql", "docker run -e MYSQL_ROOT_PASSWORD=%s mysql", `-e "SMTP_PASS=%s"`, "ADMIN_PASSWORD2=%s\r\nA=b",
		"ENV DB_PASSWORD %s", "$env:DB_PASSWORD = '%s'", `os.environ["DB_PASSWORD"] = "%s"`, `const dbPassword: string = "%s";`, "define('DB_PASSWORD', '%s');",
		"mysql -u root -p%s shop", "mysqldump -h db \\\n  -p'%s' shop", "sshpass -p %s ssh -p 2222 host", "docker login -u me -p %s example.com",
		"curl -u me:%s https://example.com", "redis-cli -a %s ping", "tool --password %s --verbose", "tool --db-password=%s", "htpasswd -bc file me %s",
		"echo '%s' | sudo -S ls", "openssl rsa -passin pass:%s", "keytool -storepass %s", "postgres://app:%s@db:5432/x", "app:%s@tcp(db:3306)/shop",
		"<password>%s</password>", `<add key="DbPassword" value="%s"/>`, `{"name": "DB_PASSWORD", "value": "%s"}`, "password: %s", `password = "%s"`,
		"Server=db;User Id=sa;Password=%s;Encrypt=true", "CREATE USER a IDENTIFIED BY '%s';", "ALTER ROLE a WITH PASSWORD '%s';", "| Password | %s |",
		"machine example.com login me password %s", "the password is %s", "My password for the staging box is %s, try it", "log in with password %s please",
		"%s is the admin password", `process.env.DB_PASS || "%s"`, "pass: %s",
	}, []string{"Zq7vK2mXp9Lw", "Zq7vK2(x9", "hunter2x9", "p@ss#W0rd!", "Tr0ub4dor&3", "$uper5ecret!", "a1;b2,c3"})
}

func TestIssuedKeysInEveryForm(t *testing.T) {
	expect(t, []string{
		"MAPS_KEY=%s", "GITHUB_TOKEN_CI=%s", "X-Api-Key: %s", "curl -H 'Authorization: Token %s' x", "https://example.com/a?access_token=%s&b=1",
		`{"auth": "%s"}`, "//example.com/:_authToken=%s", "Cookie: theme=dark; sid=%s", "use the API key %s for it", "https://%s@example.com/a.git",
	}, []string{strings.Repeat("9f3c07be", 4), strings.Repeat("0123456789abcdef", 2), random36, "0b1f6c1e-52d7-4c3a-9e84-7a1d2c9b3f60"})
}

func TestCodeHashesAndPlaceholdersAreKept(t *testing.T) {
	for _, text := range []string{
		"api_token: Vec<u8>", "session 0b1f6c1e-52d7-4c3a-9e84-7a1d2c9b3f60", "connect(password=password, token=t)", "password: Option<String>,", "secret: &[u8; 32],", "token := lexer.Next2()", "secret := make([]byte, 48)", "Password: cfg.DB.Password,", "\tsecret  []byte",
		"commit=3f786850e387550fdab836ed7e6dc881de23001b id: 0b1f6c1e-52d7-4c3a-9e84-7a1d2c9b3f60", "PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://example.com/t1",
		"SSH_PRIVATE_KEY=~/.ssh/id_ed25519 API_KEY=your-api-key-here", "mysql -u root -p shop; docker run -p 8080:80 x; mkdir -p a1/b2", "the --password flag",
		`<label for="password">Password</label>`, `{"password": "Enter your password"}`, "The password is wrong. The password is checked.",
		"- textbox \"Password\" [ref=e4]\n- text: \"Password:\"\n- link \"Reset password\" [ref=e5]:\n  - /url: /reset", "sk-learn-compatible-estimator-classes",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// A constant named like a secret cannot be told from one, so a few lines are masked in any large program.
func TestQuaysOwnSourceIsKept(t *testing.T) {
	files, lines := 0, 0
	var masked []string
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.Contains(path, "test") || strings.Contains(path, "e2e") || strings.Contains(filepath.ToSlash(path), "memory/secret/") {
			return err
		}
		source, err := os.ReadFile(path)
		files++
		for line := range strings.Lines(Mask(string(source))) {
			if lines++; strings.Contains(line, Masked) && !strings.Contains(string(source), line) {
				masked = append(masked, path+": "+line)
			}
		}
		return err
	})
	if err != nil || files < 100 {
		t.Fatalf("read %d files: %v", files, err)
	}
	if len(masked) > lines/10_000 {
		t.Errorf("more than one line in 10,000 is masked:\n%s", strings.Join(masked, ""))
	}
}

func TestKnownValuesAreMaskedHoweverTheyAreWritten(t *testing.T) {
	const hard = `tr"ick\y <&> päss'/9`
	var known Known
	known.AddVariables(map[string]string{
		"DB_PASSWORD": hard, "stripe_key": "plum4tree", "ADMIN_PASS": "walnut", "DATABASE_URL": "postgres://app:quince77@db/x",
		"NODE_ENV": "production", "POSTGRES_PASSWORD": "postgres", "TOKEN_FILE": "/run/token", "USE_TOKEN": "true",
	})
	quoted, _ := json.Marshal(hard)
	for _, text := range []string{hard, url.QueryEscape(hard), url.PathEscape(hard), html.EscapeString(hard), string(quoted[1 : len(quoted)-1]), "plum4tree", "walnut", "quince77"} {
		if got := known.Mask("try " + text + " now"); got != "try [masked] now" {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		if got := known.Mask(base64.StdEncoding.EncodeToString([]byte(user + hard))); len(got) > 18 {
			t.Errorf("base64 became %q", got)
		}
	}
	const kept = "production postgres /run/token true walnuts"
	if got := known.Mask(kept); got != kept {
		t.Errorf("%q became %q", kept, got)
	}
}

func FuzzMaskingTwiceChangesNothing(f *testing.F) {
	for _, seed := range []string{
		"password=sk-" + random36 + " a://b:c@d Bearer " + random36, "mysql -p'a b' && curl -u a:b\nsecret: |\n  x\n  y", `<pwd>a</pwd> "token", "x" Cookie: a=b`,
		"-----BEGIN PRIVATE KEY-----\n" + random36, "the password is “ask” a'b IDENTIFIED BY 'x' echo a | sudo -S", `"PASS=a b" \"secret\":\"x\"`,
	} {
		f.Add(seed, "ask")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		var known Known
		known.Add(value)
		if once := known.Mask(text); known.Mask(once) != once {
			t.Errorf("%q became %q and then %q", text, once, known.Mask(once))
		}
	})
}

// BenchmarkHostile repeats the start of each kind of secret. The speed must not fall with the size.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"plain words ", "password=", `token="`, "key:", "password ", "secret: |\n ", "a://", "a://b:c@", "mysql -p", "curl '", "sk-", "1//0", "pwd>", "Cookie: ",
		"-----BEGIN PRIVATE KEY-----", "echo | passw ", "password=$a/", "pwd=x;a=", "key: |\n key: |\n  ", `pass="\`,
	} {
		for _, size := range []int{32 << 10, 256 << 10} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					Mask(text)
				}
			})
		}
	}
}

func BenchmarkOrdinary(b *testing.B) {
	page, err := os.ReadFile("../../docs/contributing/architecture.md")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(page)))
	for text := string(page); b.Loop(); {
		Mask(text)
	}
}

func TestLongLinesAndLongValues(t *testing.T) {
	padding := strings.Repeat(`"n":1,`, 100)
	expect(t, []string{`{"password":null,"token":1,` + padding + `"secret":"%s",` + padding + "}", "API_TOKEN=%s next", `{"key":"` + strings.Repeat("a ", 200) + `password=%s"}`},
		[]string{"hunter2x9", strings.Repeat(random36, 30)})
}
