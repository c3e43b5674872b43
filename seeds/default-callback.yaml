# The default callback that a new database starts with. Denies are tested before allows.
# A list that protects takes its shipped value if it is left out; write [] to empty it.

# Plain reads only: a send, and a tunnel that could hide one, are not allowed here.
allowedHosts:
  # This machine and home or office networks. 172.16/12 and link-local addresses stay undecided.
  - localhost
  - 127.0.0.0/8
  - "::1"
  - 10.0.0.0/8
  - 192.168.0.0/16
  # Search
  - google.com
  - bing.com
  - duckduckgo.com
  - yandex.com
  - yandex.ru
  - sogou.com
  # AI services
  - openai.com
  - chatgpt.com
  - anthropic.com
  - claude.ai
  - claude.com
  - huggingface.co
  - hf.co
  - ollama.com
  - ollama.ai
  - deepseek.com
  # Developer services
  - github.com
  - githubusercontent.com
  - stackoverflow.com
  - npmjs.com
  - npmjs.org
  - nuget.org
  # Social
  - weibo.com
  - zhihu.com
  - reddit.com
  - discord.com
  # Video
  - youtube.com
  - youtu.be
  - bilibili.com
  - douyin.com
  - tiktok.com
  # Weather and government
  - wttr.in
  - .gov
  - .go.jp
  - .go.kr
# Not allowed even for a read, since the request itself reaches a stranger or does something.
exceptedHosts:
  # Code, forms and sites that anyone can publish
  - script.google.com
  - docs.google.com
  - forms.google.com
  - sites.google.com
  - drive.google.com
  - usercontent.google.com
  - colab.research.google.com
  - colab.google.com
  - sandbox.google.com
  - storage.cloud.google.com
  - lookerstudio.google.com
  - datastudio.google.com
  - google.com/a
  - google.com/forms
  - google.com/macros
  - forms.yandex.com
  - forms.yandex.ru
  - openai.azure.com
  - chatgpt.com/g
  - claude.ai/public
  - huggingface.co/spaces
  - hf.co/spaces
  - api-inference.huggingface.co
  - router.huggingface.co
  # Webhooks, and APIs that act
  - discord.com/api
  - chat.google.com
  - chatgpt.com/backend-api
  - claude.ai/api
  - api.weibo.com
  - service.weibo.com
  - weibo.com/aj
  - open.douyin.com
  # Counters, whose owner reads what is sent
  - analytics.google.com
  - google.com/g
  - google.com/ccm
  - google.com/pagead
  - google.com/measurement
  - bat.bing.com
  - mc.yandex.com
  - mc.yandex.ru
  - appmetrica.yandex.com
  - appmetrica.yandex.ru
  - alb.reddit.com
  - pixel-config.reddit.com
  - analytics.tiktok.com
  - business-api.tiktok.com
  # Services that fetch an address of the caller's choice
  - translate.google.com
  - lens.google.com
  - search.google.com
  - calendar.google.com
  - feedproxy.google.com
  - google.com/searchbyimage
  - google.com/ping
  - google.com/s2
  - developers.google.com/speed/pagespeed
  - bing.com/indexnow
  - bing.com/ping
  - bing.com/webmaster
  - bing.com/images/searchbyimage
  - external-content.duckduckgo.com
  - proxy.duckduckgo.com
  - icons.duckduckgo.com
  - duckduckgo.com/iu
  - translate.yandex.com
  - translate.yandex.ru
  - docviewer.yandex.com
  - docviewer.yandex.ru
  - webmaster.yandex.com
  - webmaster.yandex.ru
  - yandex.com/indexnow
  - yandex.ru/indexnow
  - fanyi.sogou.com
  - translate.sogou.com
  - camo.githubusercontent.com
  # Redirects to any address, also after a sign-in
  - google.com/url
  - google.com/amp
  - google.com/aclk
  - google.com/imgres
  - google.com/linkredirect
  - accounts.google.com
  - appengine.google.com
  - bing.com/ck
  - bing.com/aclick
  - duckduckgo.com/l
  - duckduckgo.com/y.js
  - yandex.com/clck
  - yandex.ru/clck
  - clck.yandex.ru
  - oauth.yandex.com
  - oauth.yandex.ru
  - sogou.com/link
  - huggingface.co/oauth
  - hf.co/oauth
  - github.com/login/oauth
  - stackoverflow.com/oauth
  - link.zhihu.com
  - out.reddit.com
  - reddit.com/api/v1/authorize
  - discord.com/oauth2
  - youtube.com/redirect
  - youtube.com/attribution_link
  - link.douyin.com
  - tiktok.com/link
# The same on localhost and IP addresses: Caddy, Docker, etcd, Vault, Consul, debuggers and the kubelet,
controlPorts: [2019, 2375, 2376, 2379, 8200, 8500, 9222, 9229, 10250, 10255]
# and the pages of routers, devices and automation servers that act on a GET.
controlPaths: ["*.cgi/", cgi-bin/, goform/, webhook/, webhooks/, webhook-test/, buildWithParameters, job/*/build]
# The editable list of hosts to deny, such as content farms and black markets. Each covers its subdomains.
deniedHosts: []
deniedHostWords: [wormgpt, darkgpt, fraudgpt, worm-gpt, dark-gpt, fraud-gpt, chat-gpt]
# A host that holds the word is denied unless it is one of the maker's hosts.
brands:
  - word: chatgpt
    hosts: [chatgpt.com, openai.com, openai.azure.com]
  - word: openai
    hosts: [openai.com, chatgpt.com, openai.azure.com, openai.azure.us, openai.github.io, openaipublic.blob.core.windows.net]
  - word: deepseek
    hosts: [deepseek.com, deepseek-ai.github.io]

# A final / marks a folder, which may not be listed either.
secretFiles:
  # Keys and password stores
  - .ssh/
  - .gnupg/
  - .password-store/
  - id_rsa*
  - id_dsa*
  - id_ecdsa*
  - id_ed25519*
  - ssh_host_*_key
  - "*.pem"
  - "*.key"
  - "*.p8"
  - "*.p12"
  - "*.pkcs12"
  - "*.pfx"
  - "*.ppk"
  - "*.jks"
  - "*.keystore"
  - "*.keytab"
  - "*.ovpn"
  - "*.kdbx"
  - "*.keychain"
  - "*.keychain-db"
  - Library/Keychains
  - .local/share/keyrings/
  - .local/share/kwalletd/
  - .pki/nssdb/
  - .config/sops/age/
  - .config/op/
  - .minisign/
  # Settings of a project
  - .env
  - .env.*
  - "*.env"
  - .env-local
  - .env_local
  - .envrc
  - .envrc.*
  - .flaskenv
  - .dev.vars
  - .dev.vars.*
  - .streamlit/secrets.toml
  - .vault_pass
  - .vault_pass.txt
  - .vault-password
  - .htpasswd
  # Terraform
  - "*.tfstate"
  - "*.tfstate.backup"
  - "*.tfstate.*.backup"
  - terraform.tfvars
  - secrets.tfvars
  - secrets.auto.tfvars
  - .terraformrc
  - credentials.tfrc.json
  # Agents
  - .credentials.json
  - .claude.json
  - .claude.json.backup*
  - .codex/auth.json
  - .gemini/oauth_creds.json
  - .gemini/mcp-oauth-tokens.json
  - .qwen/oauth_creds.json
  - .hermes/auth.json
  - .hermes/profiles/*/auth.json
  - .hermes/.anthropic_oauth.json
  - .hermes/mcp-tokens/
  - .reasonix/credentials*
  - .config/reasonix/credentials*
  - .config/github-copilot/
  - .copilot/config.json
  - .config/cursor/auth.json
  - .cursor/auth.json
  - .local/share/opencode/auth.json
  - .local/share/opencode/mcp-auth.json
  - .local/share/amp/secrets.json
  - .config/goose/secrets.yaml
  - .cline/data/secrets.json
  - .openclaw/credentials/
  - .pi/agent/auth.json
  - .cache/huggingface/token
  - .cache/huggingface/stored_tokens
  - .huggingface/token
  - .kaggle/kaggle.json
  - .config/gatehouse/
  - Library/Application Support/gatehouse/
  - gatehouse/jwt-secret
  # Clouds
  - .aws/credentials
  - .aws/sso
  - .aws/cli/cache
  - .aws/login
  - .boto
  - .s3cfg
  - .passwd-s3fs
  - .azure/
  - .config/gcloud
  - AppData/Roaming/gcloud/
  - application_default_credentials.json
  - service-account.json
  - service-account-key.json
  - service_account.json
  - serviceAccountKey.json
  - client_secret*.json
  - "*-firebase-adminsdk-*.json"
  - .config/configstore/firebase-tools.json
  - .oci/
  - .aliyun/config.json
  - .config/doctl/
  - .config/hcloud/
  - .config/linode-cli
  - .config/scw/
  - .config/openstack/
  - .fly/config.yml
  - .wrangler/config/
  - .cloudflared/
  - com.vercel.cli/auth.json
  - .vercel/auth.json
  - .config/netlify/
  - .netlify/config.json
  - .railway/config.json
  - .supabase/access-token
  - .config/stripe/
  - .doppler/
  - .pulumi/credentials.json
  - .databrickscfg
  - .sentryclirc
  - rclone.conf
  - .mc/config.json
  - .vault-token
  # Code hosts and packages
  - .netrc
  - _netrc
  - .authinfo
  - .git-credentials
  - .config/git/credentials
  - .config/gh/hosts.yml
  - GitHub CLI/hosts.yml
  - .config/hub
  - .config/glab-cli/
  - .npmrc
  - .pypirc
  - pypoetry/auth.toml
  - .local/share/uv/credentials/
  - .cargo/credentials*
  - .gem/credentials
  - .local/share/gem/credentials
  - .composer/auth.json
  - .config/composer/auth.json
  - .m2/settings.xml
  - .m2/settings-security.xml
  - .gradle/gradle.properties
  - .ivy2/.credentials
  - .sbt/.credentials
  - .nuget/NuGet/NuGet.Config
  - .hex/hex.config
  - .pub-cache/credentials.json
  - pub-credentials.json
  # Databases
  - .pgpass
  - pgpass.conf
  - .pg_service.conf
  - .my.cnf
  - .mylogin.cnf
  - .mongorc.js
  - .mongoshrc.js
  - .dbt/profiles.yml
  - .snowsql/config
  - .snowflake/connections.toml
  - .dbeaver/credentials-config.json
  # Containers
  - .docker/config.json
  - .dockercfg
  - .config/containers/auth.json
  - /run/user/*/containers/auth.json
  - /run/containers/*/auth.json
  - .config/helm/registry/
  - .config/helm/repositories.yaml
  - .config/argocd/
  - .kube/config*
  - kubeconfig
  - kubeconfig.yaml
  - "*.kubeconfig"
  - kube*/admin.conf
  - kube*/super-admin.conf
  - /etc/rancher/k3s/k3s.yaml
  - .talos/config
  - /run/secrets/
  - /var/run/secrets/
  # Mail, shares, browsers, and histories, which hold typed passwords
  - .msmtprc
  - .fetchmailrc
  - .smbcredentials
  - .davfs2/secrets
  - .mozilla/firefox/
  - Firefox/Profiles/
  - Default/Login Data
  - key4.db
  - .bash_history
  - .zsh_history
  - fish_history
  - .mysql_history
  - .psql_history
  - .rediscli_history
  # The system
  - /etc/shadow
  - /etc/shadow-
  - /etc/gshadow
  - /etc/gshadow-
  - /etc/master.passwd
  - /etc/ssl/private
  - /etc/NetworkManager/system-connections/
  - /proc/*/environ
  - /proc/*/task/*/environ
notSecretFiles:
  - "*.pub"
  - .ssh/known_hosts
  - cacert.pem
  - cert.pem
  - fullchain.pem
  # Examples
  - .env*.example
  - .env*.sample
  - .env*.template
  - .env*.tmpl
  - .env*.tpl
  - .env*.dist
  - .env.example.*
  - .env.sample.*
  - .env.template.*
  - .dev.vars*.example
  - .dev.vars*.sample
  - "*example.env"
  - "*sample.env"
  - "*template.env"
  # Names in code
  - "*process.env"
  - "*import.meta.env"
  - go.env
allowReadsInRoots: true
# A curator's own files in the temporary folder, and its agent's notes for the project, as a hook reports them.
allowScratch: true

# A curator's command that the program table describes, when each file, host and service that it uses is allowed.
allowDescribedCommands: true

# These neither read a file's contents nor change anything. Their redirects are judged as files.
allowedCommands: [pwd, ls, echo, cd, "true", "false", whoami, id, uname, which, command -v, basename, dirname, sleep, test, "["]
# A line that expands a variable from the environment needs a person. These do not, nor do PATH, HOME and their kin.
harmlessVariables: []
deniedCommands:
  - rm -r /
  - rm -r ~
  - rm -r /home
  - rm -r /Users
  - rm -r /etc
  - rm -r /usr
  - rm -r /var
  - rm -r /boot
  - rm -r /private
  - rm --no-preserve-root
  - find / -delete
  - find ~ -delete
  - chmod -R /
  - chown -R /
  - mkfs
  - mke2fs
  - wipefs
  - blkdiscard
  - diskutil eraseDisk
  - "format c:"
diskDevices: [/dev/sd, /dev/hd, /dev/vd, /dev/xvd, /dev/nvme, /dev/mmcblk, /dev/disk, /dev/rdisk, /dev/mapper/, /dev/md]
