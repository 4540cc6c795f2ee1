extraEnv: {}
