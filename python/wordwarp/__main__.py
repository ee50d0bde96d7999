from wordwarp.remote.command import main

main()
