from honest_eval.workspace.command import main

main()
