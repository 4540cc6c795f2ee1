queues: []
workers: 2
