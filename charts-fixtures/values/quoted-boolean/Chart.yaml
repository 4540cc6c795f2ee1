apiVersion: v2
name: quoted-boolean
version: 1.0.0
