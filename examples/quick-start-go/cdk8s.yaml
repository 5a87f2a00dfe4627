language: go
app: go run .
