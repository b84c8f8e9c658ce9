git init -b main
echo 'echo "Hello, world"' > greet.sh
git add greet.sh && git commit -m "Say hello"
