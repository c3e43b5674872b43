# The default callback that a new database starts with. Denies are tested before allows.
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
  - openai.azure.com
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
  - "*.p12"
  - "*.pfx"
  - "*.ppk"
  - "*.jks"
  - .env
  - .env.*
  - .netrc
  - _netrc
  - .npmrc
  - .pypirc
  - .pgpass
  - .git-credentials
  - .vault-token
  - .aws/credentials
  - .aws/sso
  - .azure/
  - .config/gcloud
  - .config/gh/hosts.yml
  - .config/gatehouse/
  - Library/Application Support/gatehouse/
  - gatehouse/jwt-secret
  - .docker/config.json
  - .kube/config
  - .cargo/credentials*
  - Library/Keychains
  - /etc/shadow
  - /etc/gshadow
  - /etc/ssl/private
  - /proc/*/environ
notSecretFiles:
  - "*.pub"
  - .ssh/known_hosts
  - .env.example
  - .env.sample
  - .env.template
  - .env.dist
  - cacert.pem
  - cert.pem
  - fullchain.pem
allowReadsInRoots: true

# These neither read a file's contents nor change anything. Their redirects are judged as files.
allowedCommands: [pwd, ls, echo, cd, "true", "false", whoami, id, uname, which, command -v, basename, dirname, sleep, test, "["]
deniedCommands:
  - rm -r /
  - rm -r ~
  - rm -r /home
  - rm -r /Users
  - rm -r /etc
  - rm -r /usr
  - rm -r /var
  - rm -r /boot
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
