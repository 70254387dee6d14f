# Containers, clusters, clouds and hosted services.
- {command: podman|nerdctl, like: docker}
- {command: docker-compose|podman-compose, like: docker compose}
- command: docker
  before: -H -c -f -p --host --context --config --file --project-name --project-directory --profile --env-file --progress --ansi --log-level
  flags: opaque
- {command: docker ps|images|logs|inspect|version|info}
- {command: docker stop|kill|restart|rm, operands: "service:stops", valued: -t -s}
- {command: [docker rm, docker container rm], with: -v --volumes, operands: "service:stops", flags: data.erase}
- {command: docker push, operands: publish}
- {command: [docker volume rm|remove|prune, docker system reset], flags: data.erase}
- {command: [docker system prune, docker compose down|rm], with: -v --volumes, dry: --dry-run, flags: data.erase}

- {command: docker compose up, with: -V --renew-anon-volumes, flags: data.erase opaque}
- {command: [docker cp, docker compose cp, kubectl cp], flags: opaque, handler: fetch}

- {command: oc, like: kubectl}
- {command: kubectl|helm, before: -n --namespace --context --kube-context --kubeconfig --cluster --user --as, flags: opaque}
- {command: kubectl get|describe|logs|top|explain|version|diff, does: send kubernetes}
- command: kubectl apply|create|replace|patch|scale|set
  valued: -n --namespace --context -l -o -c
  reads: -f
  dry: --dry-run
  does: deploy kubernetes
- {command: kubectl delete|drain, dry: --dry-run, does: deploy kubernetes destroys}
- {command: helm install|upgrade|rollback, dry: --dry-run, does: deploy helm}
- {command: helm uninstall|delete|del|un, dry: --dry-run, does: deploy helm destroys}

- {command: terraform|tofu|terragrunt|pulumi|cdk|cdktf, before: -C -s --cwd --stack --profile run-all, flags: opaque}
- {command: terraform|tofu|terragrunt|pulumi|cdk|cdktf apply|up|deploy, does: deploy infrastructure}
- command:
    - terraform|tofu|terragrunt|pulumi|cdk|cdktf destroy|down
    - terraform|tofu|pulumi state|workspace|stack rm|delete
  dry: --preview-only
  does: deploy infrastructure destroys
- {command: terraform|tofu|terragrunt apply, matching: " --?destroy", does: deploy infrastructure destroys}

- command: aws|gcloud|az|doctl
  before: --region --profile --project --output --endpoint-url --query --account --subscription --context
  valued: &cloud --region --profile --project --exclude --include
  dry: --dry-run --dryrun
  does: send ${program}
  flags: opaque
- &deploys
  command: [aws * deploy*|create*|update*|put-*|change-*, gcloud|az|doctl ** deploy|create|update|change-*]
  valued: *cloud
  does: deploy ${command}
  flags: opaque
- {<<: *deploys, command: [aws * run-instances|purchase-*|register-domain, gcloud|az|doctl ** purchase*|register], does: "purchase ${command}"}
- <<: *deploys
  command:
    - aws * delete*|batch-delete*|terminate*|destroy*|purge*|deregister*|schedule-key-deletion|rb|rm
    - gcloud|az|doctl ** delete|delete-*|destroy|purge|rm|rb
    - az storage remove
  does: deploy ${command} destroys
- {command: [aws eks update-kubeconfig, gcloud components *], does: "send ${program}", flags: opaque}
- {command: [aws s3 cp, gsutil cp, gcloud storage cp], valued: *cloud, does: "send ${program}", flags: opaque, handler: fetch}
- {command: aws s3 cp|mv|sync, matching: ' s3://\S*( -.*)?$', valued: *cloud, does: send aws uploads, flags: opaque}

# A sync that deletes: the last operand is made like the one before it.
- &mirror {command: aws s3 sync, with: --delete, valued: *cloud, flags: opaque, handler: mirror}
- {<<: *mirror, command: gcloud storage rsync, with: --delete-unmatched-destination-objects}
- {<<: *mirror, command: gsutil rsync, with: -d, valued: -x, dry: -n}
- {<<: *mirror, command: s3cmd sync, with: --delete-removed, dry: -n --dry-run}
- {<<: *mirror, command: b2|s5cmd sync, with: --delete, dry: --dry-run}
- {<<: *mirror, command: azcopy sync, with: --delete-destination, unless: "destination[ =]false", dry: --dry-run}
- {command: rclone, before: --config, dry: -n --dry-run -i --interactive, flags: opaque}
- {command: rclone sync, valued: --exclude --include --filter --transfers --config --backup-dir, flags: opaque, handler: mirror}
- {command: mc mirror, with: --remove, dry: --dry-run --fake, flags: data.erase}
- {command: restic|borg|bq|gsutil, before: -r -o -h --repo --project_id, flags: opaque}
- command:
    - rclone purge|delete|deletefile|cleanup|dedupe
    - gsutil|s3cmd|s5cmd|mc|b2|azcopy rm|rb|del|remove
    - bq rm
    - az storage blob sync
    - restic|borg forget|prune|delete
    - velero backup delete
  dry: -n --dry-run
  flags: data.erase

- {command: flyctl, like: fly}
- {command: sls, like: serverless}
- {command: vercel|netlify|fly|firebase|wrangler|serverless|railway deploy|promote, does: deploy hosting, dry: --dry-run}
- {command: vercel domains|alias add|set, operands: deploy -}
- {command: vercel, with: --prod, unless: "^vercel (build|dev|pull|ls|list|logs|env) ", does: deploy hosting}
- {command: vercel env pull, operands: "write:replaces", flags: opaque}
- {command: vercel domains buy, operands: purchase}

# The programs of hosted services, which name their deletions alike.
- command:
    - heroku|vercel|netlify|fly|firebase|wrangler|serverless|railway|render|supabase|amplify|sam|sst|eb
    - hcloud|linode-cli|vultr-cli|scw|oci|ibmcloud|eksctl|argocd|flux|velero|nomad|consul|modal|databricks
    - turso|neonctl|neon|pscale|atlas|upstash|algolia|nats|rpk|mc|fastly|cloudflared|apigeecli|deck|ngrok
    - vault|op|doppler|infisical|stripe|twilio|circleci|buildkite|jenkins-cli|sentry-cli|auth0
    - datadog-ci|newrelic|pd|splunk|grafana-cli|flipt|ldcli|unleash|split
  then: "** delete|destroy|purge|drop|rm|del|remove|*:delete|*:destroy|*:remove"
  dry: --dry-run
  does: deploy ${command} destroys
  flags: opaque
- command: [circleci|jenkins-cli ** delete-*|remove-*, railway down, deck reset, deck gateway reset, vault secrets|auth disable, "firebase hosting:disable"]
  does: deploy ${command} destroys
  flags: opaque
- {command: vault, before: -namespace --namespace -address --address, flags: opaque}
