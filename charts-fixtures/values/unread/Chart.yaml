apiVersion: v2
name: unread
version: 1.0.0
